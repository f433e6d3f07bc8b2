// The chains of Metal.
#include "drawing.hpp"
#include "runtime/metal/api.hpp"

using namespace libra;
namespace metal = halation::runtime::metal;

namespace {

constexpr std::pair<std::uint32_t, halation_format> kMetalFormats[] = {
    {metal::MTLPixelFormatRGBA8Unorm_sRGB, HALATION_FORMAT_R8G8B8A8_SRGB},
    {metal::MTLPixelFormatBGRA8Unorm_sRGB, HALATION_FORMAT_R8G8B8A8_SRGB},
    {metal::MTLPixelFormatRGB10A2Unorm, HALATION_FORMAT_A2B10G10R10_UNORM_PACK32},
    {metal::MTLPixelFormatBGR10A2Unorm, HALATION_FORMAT_A2B10G10R10_UNORM_PACK32},
    {metal::MTLPixelFormatRGBA16Float, HALATION_FORMAT_R16G16B16A16_SFLOAT},
    {metal::MTLPixelFormatRGBA32Float, HALATION_FORMAT_R32G32B32A32_SFLOAT},
};

const metal::Api& metal_api() {
  static const auto kApi = metal::Api::load();
  if (!kApi) throw Error{Errno::Runtime, kApi.error().message};
  return *kApi;
}

Shape shape_of(void* texture) {
  const metal::Api& api = metal_api();
  return {static_cast<std::uint32_t>(api.format_of(given(texture))),
          static_cast<std::uint32_t>(api.width_of(texture)),
          static_cast<std::uint32_t>(api.height_of(texture))};
}

}  // namespace

Error* libra_mtl_filter_chain_create(Preset** preset, void* queue, const MetalOptions* options,
                                     Chain** out) {
  return guarded([&] {
    // Clients give their output's format only when they draw, and a CAMetalLayer has this by
    // default.
    const halation_metal_device device{sizeof device, metal_api().device_of_queue(given(queue)),
                                       metal::MTLPixelFormatBGRA8Unorm};
    constexpr const char* kOlder[] = {"msl:2.2", "msl:2.1", "msl:2.0", "msl:1.2"};
    create_chain(preset, "msl:2.3", kOlder, device, options, halation_chain_create_metal, out);
  });
}

// Halation records nothing before the first frame, so there is nothing to defer.
Error* libra_mtl_filter_chain_create_deferred(Preset** preset, void* queue,
                                              void* /*command_buffer*/, const MetalOptions* options,
                                              Chain** out) {
  return libra_mtl_filter_chain_create(preset, queue, options, out);
}

Error* libra_mtl_filter_chain_frame(Chain** chain, void* command_buffer, std::size_t frame_count,
                                    void* image, void* out, const Viewport* viewport,
                                    const float* mvp, const FrameOptions* options) {
  return guarded([&] {
    Frame frame(frame_count, shape_of(image), shape_of(out), kMetalFormats, viewport, mvp, options);
    const halation_metal_targets targets{sizeof targets, command_buffer, image, out};
    draw_turned(chain, frame, targets, halation_chain_draw_metal);
  });
}

LIBRA_SHARE_CHAIN_FUNCTIONS(mtl)
