// frames LIBRARY|unbaked|rested|prepared vulkan|gl PRESET INPUT.png FRAMES
//
// Times the first frame, from the preset's path to finished pixels, and then steady frames. A
// LIBRARY is anything with librashader's C ABI, so that one host measures both sides. The others
// use Halation's own API: `rested` times a chain that has baked its values and sizes by itself, and
// `prepared` leaves the time of `prepare` out of the first frame's.
#include <algorithm>
#include <chrono>

#include "capi/librashader/abi.hpp"
#include "core/images/codec.hpp"
#include "core/os/find_function.hpp"
#include "core/os/os.hpp"
#include "runtime/device/headless.hpp"

#define FIND(name) reinterpret_cast<decltype(&(name))>(os::find_function(library.c_str(), #name))

namespace halation {
namespace {

using headless::Gpu;
using Clock = std::chrono::steady_clock;
using Draw = std::function<Result<>(std::size_t frame, const headless::Targets&)>;

constexpr Size kViewport{1024, 896};
constexpr std::uint32_t kGlRgba8 = 0x8058;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

Result<> check(libra::Error* failure) {
  if (failure != nullptr) return error(Code::GpuError, "the library reports an error");
  return {};
}

// Chains are left to the end of the process.
Result<Draw> load_with_library(const std::string& library, Gpu& gpu, const std::string& path,
                               Size input) {
  if (FIND(libra_preset_create_with_options) == nullptr)
    return error(Code::FileNotFound, "cannot load {}", library);
  libra::PresetOptions features{libra::kApiVersion, true, true, true};
  libra::Wildcards* wildcards = nullptr;
  libra::Preset* preset = nullptr;
  libra::Chain* chain = nullptr;
  RETURN_IF_FAILED(check(FIND(libra_preset_ctx_create)(&wildcards)));
  RETURN_IF_FAILED(
      check(FIND(libra_preset_create_with_options)(path.c_str(), &wildcards, &features, &preset)));
  static const headless::Handles handles = gpu.handles();
  if (gpu.api() == headless::Api::Vulkan) {
    const VulkanDevice& device = handles.vulkan;
    RETURN_IF_FAILED(check(
        FIND(libra_vk_filter_chain_create)(&preset,
                                           {device.physical_device, device.instance, device.device,
                                            handles.vulkan_queue, device.get_instance_proc_addr},
                                           nullptr, &chain)));
    return Draw([chain, input, draw = FIND(libra_vk_filter_chain_frame)](
                    std::size_t frame, const headless::Targets& targets) mutable {
      const auto& [commands, in, out] = targets.vulkan;
      return check(draw(&chain, commands, frame, {in.image, in.format, input.width, input.height},
                        {out.image, out.format, kViewport.width, kViewport.height}, nullptr,
                        nullptr, nullptr));
    });
  }
  // librashader caches programs only with direct state access.
  const libra::GlOptions options{libra::kApiVersion, 450, true, false, false};
  const auto loader = [](const char* name) -> const void* {
    return handles.gl.get_proc_address(name);
  };
  RETURN_IF_FAILED(check(FIND(libra_gl_filter_chain_create)(&preset, loader, &options, &chain)));
  return Draw([chain, input, draw = FIND(libra_gl_filter_chain_frame)](
                  std::size_t frame, const headless::Targets& targets) mutable {
    return check(draw(&chain, frame,
                      {targets.gl.input_texture, kGlRgba8, input.width, input.height},
                      {targets.gl.output_texture, kGlRgba8, kViewport.width, kViewport.height},
                      nullptr, nullptr, nullptr));
  });
}

Result<> rest(Gpu& gpu, Chain& chain, Size input) {
  constexpr std::uint32_t kLongFrame = 100'000;
  while (!chain.is_fully_baked()) {
    RETURN_IF_FAILED(gpu.draw(
        chain, {.input_size = input, .output_size = kViewport, .frame_time_delta = kLongFrame}));
    RETURN_IF_FAILED(chain.prepare_all());
  }
  gpu.wait();
  return {};
}

Result<Draw> load_directly(const std::string& mode, Gpu& gpu, const std::string& path, Size input) {
  const Context context;
  ASSIGN_OR_RETURN(auto compiled, context.load(path, gpu.target(), {}, {.decode_textures = true}));
  ASSIGN_OR_RETURN(Chain made,
                   gpu.create_chain(context, std::move(compiled), {.auto_bake = mode == "rested"}));
  if (mode == "rested") RETURN_IF_FAILED(rest(gpu, made, input));
  while (mode == "prepared" && !made.is_ready()) RETURN_IF_FAILED(made.prepare());
  return Draw([&gpu, input, chain = std::make_shared<Chain>(std::move(made))](
                  std::size_t count, const headless::Targets& targets) {
    const Frame frame{.input_size = input, .output_size = kViewport, .frame_count = count};
    return gpu.draw(*chain, frame, targets);
  });
}

Result<> run(const std::vector<std::string>& words) {
  if (words.size() != 6)
    return error(Code::Usage,
                 "usage: frames LIBRARY|unbaked|rested|prepared vulkan|gl PRESET INPUT.png FRAMES");
  ASSIGN_OR_RETURN(const auto gpu,
                   Gpu::open(value_of(headless::kApis, words[2]).value_or(headless::Api::Gl)));
  ASSIGN_OR_RETURN(const std::string file, os::native_files()->read(words[4]));
  ASSIGN_OR_RETURN(const Image input, decode_image(file));
  RETURN_IF_FAILED(gpu->set_input(input));
  RETURN_IF_FAILED(gpu->set_output(kViewport));

  const std::string& mode = words[1];
  auto start = Clock::now();
  ASSIGN_OR_RETURN(const Draw draw, mode == "unbaked" || mode == "rested" || mode == "prepared"
                                        ? load_directly(mode, *gpu, words[3], input.size)
                                        : load_with_library(mode, *gpu, words[3], input.size));
  if (mode == "prepared") start = Clock::now();
  double first = 0;
  std::vector<double> recording;
  std::vector<double> whole;
  for (std::size_t frame = 1; frame <= std::stoul(words[5]); ++frame) {
    const auto begun = Clock::now();
    RETURN_IF_FAILED(gpu->submit([&](const headless::Targets& targets) {
      const auto called = Clock::now();
      Result<> drawn = draw(frame, targets);
      if (frame > 1) recording.push_back(milliseconds_since(called));
      return drawn;
    }));
    gpu->wait();
    if (frame == 1) first = milliseconds_since(start);
    if (frame > 1) whole.push_back(milliseconds_since(begun));
  }
  fmt::print("{} {} {}\n", first, median(recording), median(whole));
  return {};
}

}  // namespace
}  // namespace halation

int main(int count, char** words) {
  const auto outcome = halation::catching([&] { return halation::run({words, words + count}); });
  if (!outcome) std::fputs(to_string(outcome.error()).c_str(), stderr);
  return outcome ? 0 : 1;
}
