// optimizer vulkan|gl PRESET INPUT.png INPUT_WIDTH INPUT_HEIGHT WIDTH HEIGHT FRAMES
//
// Draws with a chain that has baked its values and sizes, and with an optimised one, in turns.
// Prints a line of JSON with their times and their memory, and with what optimising takes.
#include <ctime>
#include <future>
#include <thread>

#include "bench/library_chain.hpp"
#include "bench/main.hpp"
#include "runtime/baking/optimizing.hpp"
#include "runtime/chain_state.hpp"

namespace halation::bench {
namespace {

using runtime::ChainState;

constexpr double kMebibyte = 1 << 20;
constexpr int kCancels = 5;

Image resized(const Image& image, Size size) {
  Image result{size};
  for (std::size_t y = 0; y < size.height; ++y) {
    for (std::size_t x = 0; x < size.width; ++x) {
      const std::size_t pixel = y * image.size.height / size.height * image.size.width +
                                x * image.size.width / size.width;
      result.pixels.insert(result.pixels.end(), &image.pixels[4 * pixel],
                           &image.pixels[4 * pixel] + 4);
    }
  }
  return result;
}

struct Side {
  Chain chain;
  std::vector<double> times{};

  double mebibytes() const {
    return static_cast<double>(bytes_of(ChainState::of(chain).planner.graph())) / kMebibyte;
  }
};

struct Effort {
  double processor_ms = 0;
  double longest_cancel_ms = 0;
};

// The cache holds the shaders' linked code, as it does once a chain has drawn.
Result<Effort> measure_effort(const Context& context, const runtime::OptimizeOrder& order) {
  std::atomic<bool> is_cancelled = false;
  const std::clock_t start = std::clock();
  const Clock::time_point begun = Clock::now();
  RETURN_IF_FAILED(make_draws(context, order, is_cancelled));
  const Clock::duration whole = Clock::now() - begun;
  Effort effort{1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
  for (int i = 1; i <= kCancels; ++i) {
    is_cancelled = false;
    auto work =
        std::async(std::launch::async, [&] { (void)make_draws(context, order, is_cancelled); });
    std::this_thread::sleep_for(whole * i / (kCancels + 1));
    is_cancelled = true;
    const Clock::time_point cancelled = Clock::now();
    work.wait();
    effort.longest_cancel_ms = std::max(effort.longest_cancel_ms, milliseconds_since(cancelled));
  }
  return effort;
}

}  // namespace

Result<> run(const std::vector<std::string>& words) {
  if (words.size() != 9) {
    return error(
        Code::Usage,
        "usage: optimizer vulkan|gl PRESET INPUT.png INPUT_WIDTH INPUT_HEIGHT WIDTH HEIGHT FRAMES");
  }
  Frame frame{.input_size = size_from(words[4], words[5]),
              .output_size = size_from(words[6], words[7])};
  ASSIGN_OR_RETURN(const auto gpu, open_gpu(words[1]));
  ASSIGN_OR_RETURN(const Image picture, read_image(words[3]));
  RETURN_IF_FAILED(gpu->set_input(resized(picture, frame.input_size)));
  RETURN_IF_FAILED(gpu->set_output(frame.output_size));
  const Context context;
  ASSIGN_OR_RETURN(const auto compiled,
                   context.load(words[2], gpu->target(), {}, {.decode_textures = true}));

  std::vector<Side> sides;
  const headless::WaitOnExit wait(*gpu);
  for (const bool optimizes : {true, false}) {
    ASSIGN_OR_RETURN(Chain chain, gpu->create_chain(context, compiled, {.auto_bake = true}));
    runtime::Baker& baker = ChainState::of(chain).baker;
    baker.bake_fully_at_once();
    if (!optimizes) baker.stop_optimizing();
    sides.push_back({std::move(chain)});
  }
  const ChainState& state = ChainState::of(sides.front().chain);
  ASSIGN_OR_RETURN(const Effort effort,
                   measure_effort(context, {state.planner.setup(), state.settings.values,
                                            runtime::FrameSizes::of(frame, state.active_passes)}));

  // The first frames compile, and fill the history. Some presets begin with an animation.
  constexpr std::size_t kUntimedFrames = 2;
  frame.frame_count = 1000;
  for (std::size_t i = 0; i < kUntimedFrames + std::stoul(words[8]); ++i, ++frame.frame_count) {
    for (Side& side : sides) {
      const Clock::time_point start = Clock::now();
      RETURN_IF_FAILED(gpu->draw(side.chain, frame));
      gpu->wait();
      if (i >= kUntimedFrames) side.times.push_back(milliseconds_since(start));
    }
  }
  fmt::print(R"({{"ours_ms": {}, "peer_ms": {}, "ours_mib": {}, "peer_mib": {}, )"
             R"("optimizing_ms": {}, "cancel_ms": {}}})"
             "\n",
             median(sides[0].times), median(sides[1].times), sides[0].mebibytes(),
             sides[1].mebibytes(), effort.processor_ms, effort.longest_cancel_ms);
  return {};
}

}  // namespace halation::bench
