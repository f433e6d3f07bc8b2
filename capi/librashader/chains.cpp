// The chains of OpenGL and Vulkan.
#include "drawing.hpp"

using namespace libra;

namespace {

// Clients give their output's format only when they draw. Most draw to a swapchain in
// VK_FORMAT_B8G8R8A8_UNORM, so the pipeline for that is built in advance.
constexpr std::uint32_t kLikeliestVulkanOutput = 44;

constexpr std::pair<std::uint32_t, halation_format> kGlFormats[] = {
    {0x8C43, HALATION_FORMAT_R8G8B8A8_SRGB},             // GL_SRGB8_ALPHA8
    {0x8059, HALATION_FORMAT_A2B10G10R10_UNORM_PACK32},  // GL_RGB10_A2
    {0x881A, HALATION_FORMAT_R16G16B16A16_SFLOAT},       // GL_RGBA16F
    {0x8814, HALATION_FORMAT_R32G32B32A32_SFLOAT},       // GL_RGBA32F
};
constexpr std::pair<std::uint32_t, halation_format> kVulkanFormats[] = {
    {43, HALATION_FORMAT_R8G8B8A8_SRGB},
    {50, HALATION_FORMAT_R8G8B8A8_SRGB},             // B8G8R8A8_SRGB
    {58, HALATION_FORMAT_A2B10G10R10_UNORM_PACK32},  // A2R10G10B10_UNORM_PACK32
    {64, HALATION_FORMAT_A2B10G10R10_UNORM_PACK32},
    {97, HALATION_FORMAT_R16G16B16A16_SFLOAT},
    {109, HALATION_FORMAT_R32G32B32A32_SFLOAT},
};

}  // namespace

Error* libra_gl_filter_chain_create(Preset** preset, GlLoader loader, const GlOptions* options,
                                    Chain** out) {
  return guarded([&] {
    given(loader);
    const auto find = [](void* user, const char* name) {
      return const_cast<void*>((*static_cast<GlLoader*>(user))(name));
    };
    const halation_gl_device device{sizeof device, find, &loader};
    const char* target = nullptr;
    halation_error* no_context = halation_gl_target(&device, held(preset).handle.get(), &target);
    const char* const* runnable = nullptr;
    std::size_t count = 0;
    if (no_context == nullptr)
      no_context = halation_gl_runnable_targets(&device, &runnable, &count);
    if (no_context != nullptr) take(preset);
    check(no_context, Errno::Runtime);
    create_chain(preset, target, {runnable, count}, device, options, halation_chain_create_gl, out);
  });
}

Error* libra_vk_filter_chain_create(Preset** preset, VulkanDevice vulkan,
                                    const VulkanOptions* options, Chain** out) {
  return guarded([&] {
    const halation_vulkan_device device{
        sizeof device,          vulkan.entry,  vulkan.instance,
        vulkan.physical_device, vulkan.device, options != nullptr ? options->frames_in_flight : 0,
        kLikeliestVulkanOutput};
    create_chain(preset, "spirv", {}, device, options, halation_chain_create_vulkan, out);
  });
}

// Halation always defers: its uploads go into the first frame's command buffer.
Error* libra_vk_filter_chain_create_deferred(Preset** preset, VulkanDevice vulkan,
                                             void* /*command_buffer*/, const VulkanOptions* options,
                                             Chain** out) {
  return libra_vk_filter_chain_create(preset, vulkan, options, out);
}

Error* libra_gl_filter_chain_frame(Chain** chain, std::size_t frame_count, GlImage image,
                                   GlImage out, const Viewport* viewport, const float* mvp,
                                   const FrameOptions* options) {
  return guarded([&] {
    const Frame frame(frame_count, image, out, kGlFormats, viewport, mvp, options);
    // Mesen declares an input that is smaller than its texture.
    const halation_gl_targets targets{sizeof targets, image.handle, 0, out.handle, 0, true};
    draw_frame(chain, frame, targets, halation_chain_draw_gl);
  });
}

Error* libra_vk_filter_chain_frame(Chain** chain, void* command_buffer, std::size_t frame_count,
                                   VulkanImage image, VulkanImage out, const Viewport* viewport,
                                   const float* mvp, const FrameOptions* options) {
  return guarded([&] {
    const Frame frame(frame_count, image, out, kVulkanFormats, viewport, mvp, options);
    const halation_vulkan_targets targets{
        sizeof targets, command_buffer, image.handle, out.handle, image.format, out.format, 0, 0};
    draw_frame(chain, frame, targets, halation_chain_draw_vulkan);
  });
}

Error* libra_gl_filter_chain_set_param(Chain** chain, const char* name, float value) {
  return guarded([&] {
    check(halation_chain_set_parameter(held(chain).handle.get(), name, value),
          Errno::ShaderParameter);
  });
}

Error* libra_gl_filter_chain_get_param(Chain* const* chain, const char* name, float* out) {
  return guarded([&] {
    check(halation_chain_parameter(held(chain).handle.get(), name, out), Errno::ShaderParameter);
  });
}

Error* libra_gl_filter_chain_set_active_pass_count(Chain** chain, std::uint32_t count) {
  return guarded([&] {
    check(halation_chain_set_active_passes(held(chain).handle.get(), count), Errno::Runtime);
  });
}

Error* libra_gl_filter_chain_get_active_pass_count(Chain* const* chain, std::uint32_t* out) {
  return guarded([&] { *given(out) = halation_chain_active_passes(held(chain).handle.get()); });
}

Error* libra_gl_filter_chain_free(Chain** chain) {
  take(chain);
  return nullptr;
}

LIBRA_SHARE_CHAIN_FUNCTIONS(vk)
