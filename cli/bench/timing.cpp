#include "cli/bench/timing.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "cli/pictures/difference.hpp"
#include "loader/origin.hpp"
#include "runtime/chain_state.hpp"

namespace halation::cli {
namespace {

using headless::Gpu;
using runtime::Clock;
using runtime::Milliseconds;

constexpr std::size_t kFewestFrames = 10;
constexpr std::size_t kMostFrames = 120;
constexpr Milliseconds kTimeForFrames{1000};
// A frame's GPU time is known this many frames later, and the first frames also make images.
constexpr std::size_t kUntimedFrames = 7;
constexpr double kPsnrOfEqualPictures = 100;

// Upscalers branch on edges, so the picture has flat blocks of a few colours, as a game's does.
Image game_picture(Size size) {
  std::minstd_rand dice(1);
  std::array<std::uint32_t, 256> blocks{};
  for (std::uint32_t& color : blocks) color = static_cast<std::uint32_t>(dice() >> 4) & 0xc0c0c0;
  Image image{size};
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x) {
      const std::uint32_t color = blocks[((x + y / 2) / 5 + y / 3 * 17) % blocks.size()];
      for (const std::uint32_t channel : {color >> 16, color >> 8, color, 255U})
        image.pixels.push_back(static_cast<std::uint8_t>(channel));
    }
  }
  return image;
}

struct SteadyFrames {
  Image picture;              // This is the last untimed frame.
  std::vector<double> times;  // They are sorted.
  bool is_gpu_time = true;

  double percentile(std::size_t percent) const { return times[(times.size() - 1) * percent / 100]; }
};

Result<SteadyFrames> time_frames(Gpu& gpu, Chain& chain, Frame frame) {
  runtime::Device& device = *runtime::ChainState::of(chain).device;
  SteadyFrames steady;
  Clock::time_point start;
  while (steady.times.size() < kFewestFrames ||
         (steady.times.size() < kMostFrames && Clock::now() - start < kTimeForFrames)) {
    const std::optional<Milliseconds> gpu_time = device.gpu_time();
    frame.clear_history = frame.frame_count++ == 0;
    const Clock::time_point submitted = Clock::now();
    RETURN_IF_FAILED(gpu.draw(chain, frame));
    gpu.wait();
    if (frame.frame_count > kUntimedFrames) {
      steady.times.push_back(gpu_time.value_or(Clock::now() - submitted).count());
      steady.is_gpu_time &= gpu_time.has_value();
    } else if (frame.frame_count == kUntimedFrames) {
      ASSIGN_OR_RETURN(steady.picture, gpu.read_output());
      start = Clock::now();
    }
  }
  std::ranges::sort(steady.times);
  return steady;
}

Result<SteadyFrames> time_chain(Gpu& gpu, const Context& context, const Preset& preset,
                                const Frame& frame, bool is_optimized) {
  // A chain would swap in FXC's optimised code at some moment of the timing.
  AnyTarget target = gpu.target_for(preset);
  if (target.language == Language::Hlsl && loader::has_sources(preset))
    target = Dxbc{target.version};
  ASSIGN_OR_RETURN(auto compiled, context.compile(preset, target, {.decode_textures = true}));
  ASSIGN_OR_RETURN(Chain chain,
                   gpu.create_chain(context, std::move(compiled), {.auto_bake = is_optimized}));
  const headless::WaitOnExit wait(gpu);
  if (is_optimized && loader::has_sources(preset))
    RETURN_IF_FAILED(play_until_baked(gpu, chain, frame));
  return time_frames(gpu, chain, frame);
}

// Returns the preset that the player has opened.
Result<Preset> draw_first_picture(Gpu& gpu, Player& player, const Frame& frame) {
  RETURN_IF_FAILED(gpu.attach(player, gpu.handles()));
  RETURN_IF_FAILED(player.wait());
  RETURN_IF_FAILED(gpu.submit(
      [&](const headless::Targets& targets) { return gpu.draw(player, frame, targets); }));
  gpu.wait();
  if (const std::optional<Diagnostic> failure = player.status().error) return *failure;
  return player.preset();
}

}  // namespace

Result<> play_until_baked(Gpu& gpu, Chain& chain, Frame frame) {
  // A chain bakes its sizes after 15 frames of this length.
  constexpr int kEnoughFrames = 20;
  frame.frame_time_delta = 100'000;
  for (int count = 0; count < kEnoughFrames; ++count) {
    RETURN_IF_FAILED(gpu.draw(chain, frame));
    if (chain.is_fully_baked()) return {};
    RETURN_IF_FAILED(chain.prepare_all());
  }
  return error(Code::GpuError, "the baked programs could not be built");
}

Result<PresetTimes> time_preset(Gpu& gpu, const Context& context, const std::string& path,
                                const OpenOptions& options, const Workload& workload) {
  const Frame frame{.input_size = workload.input,
                    .output_size = workload.output,
                    .original_fps = static_cast<float>(workload.frames_per_second)};
  RETURN_IF_FAILED(gpu.set_input(game_picture(workload.input)));
  RETURN_IF_FAILED(gpu.set_output(workload.output));
  const Clock::time_point start = Clock::now();
  Player player(context, {.no_reload = true});
  const headless::WaitOnExit wait(gpu);
  player.load(path, options);
  ASSIGN_OR_RETURN(const Preset preset, draw_first_picture(gpu, player, frame));
  const Milliseconds first_picture = Clock::now() - start;
  player.detach();

  ASSIGN_OR_RETURN(const SteadyFrames optimized, time_chain(gpu, context, preset, frame, true));
  ASSIGN_OR_RETURN(const SteadyFrames plain, time_chain(gpu, context, preset, frame, false));
  return PresetTimes{
      .preset = path,
      .first_picture = first_picture.count(),
      .frame = optimized.percentile(50),
      .spread = optimized.percentile(90) - optimized.percentile(10),
      .longest_frame = optimized.times.back(),
      .unoptimized_frame = plain.percentile(50),
      .psnr = std::min(difference_of(optimized.picture, plain.picture).psnr, kPsnrOfEqualPictures),
      .fits = optimized.percentile(95) <= 1000 / workload.frames_per_second,
      .is_gpu_time = optimized.is_gpu_time};
}

}  // namespace halation::cli
