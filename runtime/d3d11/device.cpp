#include "runtime/d3d11/device.hpp"

namespace halation::runtime::d3d11 {

Result<Device> Device::of(const D3D11Device& host) {
  const Device device{direct3d::query<ID3D11Device>(host.device)};
  if (!device.handle) return error(Code::BadArgument, "the device must be an ID3D11Device");
  if (device->GetFeatureLevel() < D3D_FEATURE_LEVEL_10_0)
    return error(Code::Unsupported, "the device needs feature level 10.0 or higher");
  return device;
}

std::vector<AnyTarget> Device::runnable_targets() const {
  const D3D_FEATURE_LEVEL level = handle->GetFeatureLevel();
  return direct3d::targets_up_to(level == D3D_FEATURE_LEVEL_10_0   ? 40
                                 : level == D3D_FEATURE_LEVEL_10_1 ? 41
                                                                   : 50);
}

DeviceTraits Device::traits() const {
  const bool is_level_10 = handle->GetFeatureLevel() < D3D_FEATURE_LEVEL_11_0;
  DeviceTraits traits = direct3d::traits_of(
      is_level_10 ? D3D10_REQ_TEXTURE2D_U_OR_V_DIMENSION : D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION,
      [&](DXGI_FORMAT format) {
        UINT support = 0;
        return SUCCEEDED(handle->CheckFormatSupport(format, &support)) ? support : 0;
      });
  traits.uniform_alignment = 16;
  // ClearView could do it, but only some drivers have that.
  traits.no_scissored_clear = true;
  return traits;
}

Result<Device::Image> Device::make_image(const PlannedImage& wanted, DXGI_FORMAT format,
                                         const halation::Image* pixels) const {
  const bool is_drawn_to = direct3d::is_drawn_to(wanted, format);
  const D3D11_TEXTURE2D_DESC description{
      .Width = wanted.size.width,
      .Height = wanted.size.height,
      .MipLevels = wanted.levels,
      .ArraySize = 1,
      .Format = format,
      .SampleDesc = {1, 0},
      .BindFlags = D3D11_BIND_SHADER_RESOURCE | (is_drawn_to ? UINT{D3D11_BIND_RENDER_TARGET} : 0)};
  // Direct3D wants data for every level or none. The plan draws over all but the first.
  std::vector<D3D11_SUBRESOURCE_DATA> data;
  if (pixels != nullptr) data.assign(wanted.levels, {pixels->pixels.data(), 4 * wanted.size.width});

  Image image{wanted, format};
  RETURN_IF_FAILED(check(
      handle->CreateTexture2D(&description, data.empty() ? nullptr : data.data(), &image.texture),
      "create a texture"));
  RETURN_IF_FAILED(
      check(handle->CreateShaderResourceView(image.texture.Get(), nullptr, &image.view),
            "create a view"));
  for (UINT number = 0; is_drawn_to && number < wanted.levels; ++number) {
    Image::Level& level = image.levels.emplace_back();
    D3D11_RENDER_TARGET_VIEW_DESC target{format, D3D11_RTV_DIMENSION_TEXTURE2D};
    target.Texture2D = {number};
    RETURN_IF_FAILED(
        check(handle->CreateRenderTargetView(image.texture.Get(), &target, &level.target),
              "create a view"));
    if (number + 1 == wanted.levels) break;
    D3D11_SHADER_RESOURCE_VIEW_DESC view{format, D3D11_SRV_DIMENSION_TEXTURE2D};
    view.Texture2D = {number, 1};
    RETURN_IF_FAILED(
        check(handle->CreateShaderResourceView(image.texture.Get(), &view, &level.view),
              "create a view"));
  }
  return image;
}

Result<ComPtr<ID3D11Texture2D>> Device::make_staging_texture(ID3D11Texture2D& original) const {
  D3D11_TEXTURE2D_DESC description{};
  original.GetDesc(&description);
  description.Usage = D3D11_USAGE_STAGING;
  description.BindFlags = 0;
  description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
  ComPtr<ID3D11Texture2D> copy;
  RETURN_IF_FAILED(
      check(handle->CreateTexture2D(&description, nullptr, &copy), "create a texture"));
  return copy;
}

Result<Handle> Device::make_shaders(const loader::Bytecode& code) const {
  const auto& [vertex, pixel, is_optimized] = code;
  const auto& elements = direct3d::kVertexLayout<D3D11_INPUT_ELEMENT_DESC>;
  auto made = std::make_shared<Shaders>();
  HRESULT status = handle->CreateVertexShader(vertex.data(), vertex.size(), nullptr, &made->vertex);
  if (SUCCEEDED(status))
    status = handle->CreatePixelShader(pixel.data(), pixel.size(), nullptr, &made->pixel);
  if (SUCCEEDED(status)) {
    status = handle->CreateInputLayout(elements.data(), static_cast<UINT>(elements.size()),
                                       vertex.data(), vertex.size(), &made->layout);
  }
  RETURN_IF_FAILED(direct3d::check_shader(status));
  return Handle(std::move(made));
}

Result<ComPtr<ID3D11Buffer>> Device::make_quads() const {
  const D3D11_BUFFER_DESC description{sizeof kQuadVertices, D3D11_USAGE_IMMUTABLE,
                                      D3D11_BIND_VERTEX_BUFFER};
  const D3D11_SUBRESOURCE_DATA data{kQuadVertices.data()};
  ComPtr<ID3D11Buffer> buffer;
  RETURN_IF_FAILED(check(handle->CreateBuffer(&description, &data, &buffer), "create a buffer"));
  return buffer;
}

Result<ComPtr<ID3D11Buffer>> Device::make_constant_buffer(UINT size) const {
  const D3D11_BUFFER_DESC description{size, D3D11_USAGE_DYNAMIC, D3D11_BIND_CONSTANT_BUFFER,
                                      D3D11_CPU_ACCESS_WRITE};
  ComPtr<ID3D11Buffer> buffer;
  RETURN_IF_FAILED(check(handle->CreateBuffer(&description, nullptr, &buffer), "create a buffer"));
  return buffer;
}

// A viewport may be larger than its image, and Direct3D clips to the image without a scissor.
Result<ComPtr<ID3D11RasterizerState>> Device::make_rasterizer() const {
  const D3D11_RASTERIZER_DESC description{
      .FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE, .DepthClipEnable = TRUE};
  ComPtr<ID3D11RasterizerState> state;
  RETURN_IF_FAILED(
      check(handle->CreateRasterizerState(&description, &state), "create a rasteriser state"));
  return state;
}

Result<ComPtr<ID3D11BlendState>> Device::make_alpha_mask() const {
  D3D11_BLEND_DESC description{};
  description.RenderTarget[0] = {.SrcBlend = D3D11_BLEND_ONE,
                                 .DestBlend = D3D11_BLEND_ZERO,
                                 .BlendOp = D3D11_BLEND_OP_ADD,
                                 .SrcBlendAlpha = D3D11_BLEND_ONE,
                                 .DestBlendAlpha = D3D11_BLEND_ZERO,
                                 .BlendOpAlpha = D3D11_BLEND_OP_ADD,
                                 .RenderTargetWriteMask = direct3d::kRedGreenAndBlue};
  ComPtr<ID3D11BlendState> state;
  RETURN_IF_FAILED(check(handle->CreateBlendState(&description, &state), "create a blend state"));
  return state;
}

}  // namespace halation::runtime::d3d11
