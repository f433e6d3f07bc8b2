// The chains of Direct3D.

// Without this, MinGW calls methods that return a struct with the wrong convention.
#define WIDL_EXPLICIT_AGGREGATE_RETURNS

#include <d3d11.h>
#include <d3d12.h>
#include <wrl/client.h>

#include <algorithm>
#include <array>

#include "capi/librashader/drawing.hpp"
#include "capi/librashader/windows/abi.hpp"

using namespace libra;
using Microsoft::WRL::ComPtr;

namespace {

constexpr std::pair<std::uint32_t, halation_format> kDxgiFormats[] = {
    {DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, HALATION_FORMAT_R8G8B8A8_SRGB},
    {DXGI_FORMAT_B8G8R8A8_UNORM_SRGB, HALATION_FORMAT_R8G8B8A8_SRGB},
    {DXGI_FORMAT_B8G8R8X8_UNORM_SRGB, HALATION_FORMAT_R8G8B8A8_SRGB},
    {DXGI_FORMAT_R10G10B10A2_UNORM, HALATION_FORMAT_A2B10G10R10_UNORM_PACK32},
    {DXGI_FORMAT_R16G16B16A16_FLOAT, HALATION_FORMAT_R16G16B16A16_SFLOAT},
    {DXGI_FORMAT_R32G32B32A32_FLOAT, HALATION_FORMAT_R32G32B32A32_SFLOAT},
};

template <class Description, class View>
Shape shape_of(View* view, UINT (*level_of)(const Description&)) {
  ComPtr<ID3D11Resource> resource;
  ComPtr<ID3D11Texture2D> texture;
  given(view)->GetResource(&resource);
  if (FAILED(resource.As(&texture)))
    throw Error{Errno::InvalidParameter, "the input and the output must be 2D textures"};
  Description description{};
  D3D11_TEXTURE2D_DESC whole{};
  view->GetDesc(&description);
  texture->GetDesc(&whole);
  const UINT level = level_of(description);
  return {static_cast<std::uint32_t>(description.Format), std::max(whole.Width >> level, 1U),
          std::max(whole.Height >> level, 1U)};
}

UINT input_level(const D3D11_SHADER_RESOURCE_VIEW_DESC& view) {
  return view.ViewDimension == D3D11_SRV_DIMENSION_TEXTURE2D ? view.Texture2D.MostDetailedMip : 0;
}

UINT output_level(const D3D11_RENDER_TARGET_VIEW_DESC& view) {
  if (view.ViewDimension == D3D11_RTV_DIMENSION_TEXTURE2D) return view.Texture2D.MipSlice;
  return view.ViewDimension == D3D11_RTV_DIMENSION_TEXTURE2DARRAY ? view.Texture2DArray.MipSlice
                                                                  : 0;
}

Shape shape_of(ID3D12Resource* resource) {
  const D3D12_RESOURCE_DESC description = given(resource)->GetDesc();
  return {static_cast<std::uint32_t>(description.Format),
          static_cast<std::uint32_t>(description.Width), description.Height};
}

template <class Device, class Find>
const char* target_for(Preset** preset, const Device& device, Find find) {
  const char* target = nullptr;
  halation_error* failure = find(&device, held(preset).handle.get(), &target);
  if (failure != nullptr) take(preset);
  check(failure, Errno::Runtime);
  return target;
}

Error* no_direct3d_9() {
  return guarded([] { throw Error{Errno::Runtime, "Halation cannot draw on Direct3D 9"}; });
}

}  // namespace

Error* libra_d3d11_filter_chain_create(Preset** preset, void* device, const D3D11Options* options,
                                       Chain** out) {
  return guarded([&] {
    const halation_d3d11_device host{sizeof host, given(device), false};
    create_chain(preset, target_for(preset, host, halation_d3d11_target), {}, host, options,
                 halation_chain_create_d3d11, out);
  });
}

Error* libra_d3d12_filter_chain_create(Preset** preset, void* device, const D3D12Options* options,
                                       Chain** out) {
  return guarded([&] {
    const bool has_count = options != nullptr && options->version >= 3;
    // Clients give their output's format only when they draw, and most draw to 8-bit RGBA.
    const halation_d3d12_device host{sizeof host, given(device),
                                     has_count ? options->frames_in_flight : 0,
                                     DXGI_FORMAT_R8G8B8A8_UNORM};
    // librashader clears to opaque black on this API alone.
    create_chain(preset, target_for(preset, host, halation_d3d12_target), {}, host, options,
                 halation_chain_create_d3d12, out, HALATION_ALPHA_SHADER_ON_BLACK);
  });
}

// Halation records nothing before the first frame, so there is nothing to defer.
Error* libra_d3d11_filter_chain_create_deferred(Preset** preset, void* device, void* /*context*/,
                                                const D3D11Options* options, Chain** out) {
  return libra_d3d11_filter_chain_create(preset, device, options, out);
}

Error* libra_d3d12_filter_chain_create_deferred(Preset** preset, void* device,
                                                void* /*command_list*/, const D3D12Options* options,
                                                Chain** out) {
  return libra_d3d12_filter_chain_create(preset, device, options, out);
}

Error* libra_d3d11_filter_chain_frame(Chain** chain, void* context, std::size_t frame_count,
                                      ID3D11ShaderResourceView* image, ID3D11RenderTargetView* out,
                                      const Viewport* viewport, const float* mvp,
                                      const FrameOptions* options) {
  return guarded([&] {
    Frame frame(frame_count, shape_of(image, input_level), shape_of(out, output_level),
                kDxgiFormats, viewport, mvp, options);
    const halation_d3d11_targets targets{sizeof targets, context, image, out};
    draw_turned(chain, frame, targets, halation_chain_draw_d3d11);
  });
}

Error* libra_d3d12_filter_chain_frame(Chain** chain, void* command_list, std::size_t frame_count,
                                      D3D12Image image, D3D12Image out, const Viewport* viewport,
                                      const float* mvp, const FrameOptions* options) {
  return guarded([&] {
    using Kind = D3D12Image::Kind;
    const bool has_input_view = image.kind == Kind::Source;
    const bool has_output_view = out.kind == Kind::Output;
    if ((!has_input_view && image.kind != Kind::Resource) ||
        (!has_output_view && out.kind != Kind::Resource))
      throw Error{Errno::InvalidParameter, "the input or the output has the wrong image type"};
    ID3D12Resource* const input = has_input_view ? image.source.resource : image.resource;
    const Shape output = has_output_view
                             ? Shape{out.output.format, out.output.width, out.output.height}
                             : shape_of(out.resource);
    Frame frame(frame_count, shape_of(input), output, kDxgiFormats, viewport, mvp, options);
    const halation_d3d12_targets targets{
        .size = sizeof targets,
        .command_list = command_list,
        .input = input,
        .output = has_output_view ? nullptr : out.resource,
        .output_format = output.format,
        .input_view = has_input_view ? image.source.descriptor : 0,
        .output_view = has_output_view ? out.output.descriptor : 0};
    draw_turned(chain, frame, targets, halation_chain_draw_d3d12);
  });
}

LIBRA_SHARE_CHAIN_FUNCTIONS(d3d11)
LIBRA_SHARE_CHAIN_FUNCTIONS(d3d12)

Error* libra_d3d9_filter_chain_create(Preset** preset, void* /*device*/, const void* /*options*/,
                                      Chain** /*out*/) {
  take(preset);
  return no_direct3d_9();
}
Error* libra_d3d9_filter_chain_frame(Chain** /*chain*/, std::size_t /*frame_count*/,
                                     void* /*image*/, void* /*out*/, const Viewport* /*viewport*/,
                                     const float* /*mvp*/, const FrameOptions* /*options*/) {
  return no_direct3d_9();
}
Error* libra_d3d9_filter_chain_set_param(Chain** /*chain*/, const char* /*name*/, float /*value*/) {
  return no_direct3d_9();
}
Error* libra_d3d9_filter_chain_get_param(Chain* const* /*chain*/, const char* /*name*/,
                                         float* /*out*/) {
  return no_direct3d_9();
}
Error* libra_d3d9_filter_chain_set_active_pass_count(Chain** /*chain*/, std::uint32_t /*count*/) {
  return no_direct3d_9();
}
Error* libra_d3d9_filter_chain_get_active_pass_count(Chain* const* /*chain*/,
                                                     std::uint32_t* /*out*/) {
  return no_direct3d_9();
}
Error* libra_d3d9_filter_chain_free(Chain** /*chain*/) { return no_direct3d_9(); }
