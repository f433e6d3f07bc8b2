#include "runtime/d3d11/host_views.hpp"

namespace halation::runtime::d3d11 {
namespace {

using direct3d::query;

// The view keeps the texture alive. It is null unless the view is of a 2D texture.
ID3D11Texture2D* texture_of(ID3D11View& view) {
  ComPtr<ID3D11Resource> resource;
  view.GetResource(&resource);
  return query<ID3D11Texture2D>(resource.Get()).Get();
}

D3D11_TEXTURE2D_DESC description_of(ID3D11Texture2D& texture) {
  D3D11_TEXTURE2D_DESC description{};
  texture.GetDesc(&description);
  return description;
}

Result<Size> size_of(ID3D11RenderTargetView& output) {
  ID3D11Texture2D* const texture = texture_of(output);
  if (texture == nullptr) return error(Code::BadArgument, "the output must be a 2D texture");
  D3D11_RENDER_TARGET_VIEW_DESC view{};
  output.GetDesc(&view);
  const UINT level = view.ViewDimension == D3D11_RTV_DIMENSION_TEXTURE2D ? view.Texture2D.MipSlice
                     : view.ViewDimension == D3D11_RTV_DIMENSION_TEXTURE2DARRAY
                         ? view.Texture2DArray.MipSlice
                         : 0;
  const D3D11_TEXTURE2D_DESC whole = description_of(*texture);
  return size_of_level({whole.Width, whole.Height}, level);
}

}  // namespace

// Whether they are of our device cannot be told, since an overlay such as ReShade wraps the device.
Result<HostViews> HostViews::of(const Device& device, const Frame& frame,
                                const D3D11Targets& targets) {
  ComPtr<ID3D11DeviceContext> immediate;
  if (targets.context == nullptr) device->GetImmediateContext(&immediate);
  HostViews views{immediate ? immediate.Get() : query<ID3D11DeviceContext>(targets.context).Get(),
                  query<ID3D11ShaderResourceView>(targets.input).Get(),
                  query<ID3D11RenderTargetView>(targets.output).Get()};
  if (views.context == nullptr || views.input == nullptr || views.output == nullptr) {
    return error(Code::BadArgument,
                 "a frame needs a context, a shader resource view and a render target view");
  }
  D3D11_SHADER_RESOURCE_VIEW_DESC view{};
  views.input->GetDesc(&view);
  const bool is_array = view.ViewDimension == D3D11_SRV_DIMENSION_TEXTURE2DARRAY;
  if (!is_array && view.ViewDimension != D3D11_SRV_DIMENSION_TEXTURE2D) {
    return error(Code::BadArgument,
                 "the input must be a view of a 2D texture or an array, without multisampling");
  }
  ID3D11Texture2D* const texture = texture_of(*views.input);
  if (texture == texture_of(*views.output))
    return error(Code::BadArgument, "the input and the output must be different textures");
  const D3D11_TEXTURE2D_DESC whole = description_of(*texture);
  const UINT level =
      is_array ? view.Texture2DArray.MostDetailedMip : view.Texture2D.MostDetailedMip;
  const UINT first_layer = is_array ? view.Texture2DArray.FirstArraySlice : 0;
  runtime::HostImage input{size_of_level({whole.Width, whole.Height}, level)};
  if (is_array)
    input.layers = std::min(view.Texture2DArray.ArraySize, whole.ArraySize - first_layer);
  ASSIGN_OR_RETURN(const Size output, size_of(*views.output));
  RETURN_IF_FAILED(runtime::check_host_images(frame, input, output));

  views.input_texture = texture;
  views.input_subresource = level + (first_layer + frame.input_layer.value_or(0)) * whole.MipLevels;
  views.input_format = view.Format;
  return views;
}

}  // namespace halation::runtime::d3d11
