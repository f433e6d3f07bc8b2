#include "bench/library_chain.hpp"

#include <algorithm>

#include "core/images/codec.hpp"
#include "core/os/find_function.hpp"
#include "core/os/os.hpp"

#define FIND(name) reinterpret_cast<decltype(&(name))>(os::find_function(library.c_str(), #name))

namespace halation::bench {
namespace {

constexpr std::uint32_t kGlRgba8 = 0x8058;

Result<> check(libra::Error* failure) {
  if (failure != nullptr) return error(Code::GpuError, "the library reports an error");
  return {};
}

}  // namespace

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

Result<std::unique_ptr<headless::Gpu>> open_gpu(const std::string& api) {
  return headless::Gpu::open(value_of(headless::kApis, api).value_or(headless::Api::Gl));
}

Result<Image> read_image(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string file, os::native_files()->read(path));
  return decode_image(file);
}

Result<LibraryChain> LibraryChain::load(const std::string& library, const headless::Gpu& gpu,
                                        const std::string& preset) {
  if (FIND(libra_preset_create_with_options) == nullptr)
    return error(Code::FileNotFound, "cannot load {}", library);
  libra::PresetOptions features{libra::kApiVersion, true, true, true};
  libra::Wildcards* wildcards = nullptr;
  libra::Preset* opened = nullptr;
  RETURN_IF_FAILED(check(FIND(libra_preset_ctx_create)(&wildcards)));
  RETURN_IF_FAILED(check(
      FIND(libra_preset_create_with_options)(preset.c_str(), &wildcards, &features, &opened)));
  LibraryChain made;
  made.library_ = library;
  made.is_vulkan_ = gpu.api() == headless::Api::Vulkan;
  made.draw_vulkan_ = FIND(libra_vk_filter_chain_frame);
  made.draw_gl_ = FIND(libra_gl_filter_chain_frame);
  static const headless::Handles handles = gpu.handles();
  if (made.is_vulkan_) {
    const VulkanDevice& device = handles.vulkan;
    RETURN_IF_FAILED(check(
        FIND(libra_vk_filter_chain_create)(&opened,
                                           {device.physical_device, device.instance, device.device,
                                            handles.vulkan_queue, device.get_instance_proc_addr},
                                           nullptr, &made.chain_)));
    return made;
  }
  // librashader caches programs only with direct state access.
  const libra::GlOptions options{libra::kApiVersion, 450, true, false, false};
  const auto loader = [](const char* name) -> const void* {
    return handles.gl.get_proc_address(name);
  };
  RETURN_IF_FAILED(
      check(FIND(libra_gl_filter_chain_create)(&opened, loader, &options, &made.chain_)));
  return made;
}

Result<> LibraryChain::draw(const Frame& frame, const headless::Targets& targets) {
  const libra::FrameOptions options{.version = 2,
                                    .frame_direction = 1,
                                    .total_subframes = 1,
                                    .current_subframe = 1,
                                    .frames_per_second = 60,
                                    .frametime_delta = frame.frame_time_delta / 1000};
  const auto [width, height] = frame.input_size;
  const Size output = frame.output_size;
  if (is_vulkan_) {
    const auto& [commands, in, out] = targets.vulkan;
    return check(draw_vulkan_(
        &chain_, commands, frame.frame_count, {in.image, in.format, width, height},
        {out.image, out.format, output.width, output.height}, nullptr, nullptr, &options));
  }
  return check(draw_gl_(&chain_, frame.frame_count,
                        {targets.gl.input_texture, kGlRgba8, width, height},
                        {targets.gl.output_texture, kGlRgba8, output.width, output.height}, nullptr,
                        nullptr, &options));
}

Result<> LibraryChain::multiply_parameter(const std::string& name, float factor) {
  const std::string& library = library_;
  const auto get =
      is_vulkan_ ? FIND(libra_vk_filter_chain_get_param) : FIND(libra_gl_filter_chain_get_param);
  const auto set =
      is_vulkan_ ? FIND(libra_vk_filter_chain_set_param) : FIND(libra_gl_filter_chain_set_param);
  float value = 0;
  RETURN_IF_FAILED(check(get(&chain_, name.c_str(), &value)));
  return check(set(&chain_, name.c_str(), value * factor));
}

}  // namespace halation::bench
