// Creates objects on the host's Direct3D 11 device.
#pragma once

#include "halation/chain.hpp"
#include "runtime/direct3d/api.hpp"

// This header needs the definition that the one above makes.
#include <d3d11_1.h>

namespace halation::runtime::d3d11 {

using direct3d::check;
using direct3d::ComPtr;

struct Shaders {
  ComPtr<ID3D11VertexShader> vertex;
  ComPtr<ID3D11PixelShader> pixel;
  ComPtr<ID3D11InputLayout> layout;
};

class Device {
 public:
  struct Image {
    struct Level {
      ComPtr<ID3D11RenderTargetView> target;
      ComPtr<ID3D11ShaderResourceView> view;
    };

    PlannedImage description{};
    DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
    ComPtr<ID3D11Texture2D> texture;
    ComPtr<ID3D11ShaderResourceView> view;  ///< It shows every level.
    std::vector<Level> levels;              ///< It is empty if nothing can draw to the image.
  };

  static Result<Device> of(const D3D11Device& host);

  ID3D11Device* operator->() const { return handle.Get(); }
  std::vector<AnyTarget> runnable_targets() const;
  DeviceTraits traits() const;

  /// Level 0 holds `pixels`, if they are given.
  Result<Image> make_image(const PlannedImage& wanted, DXGI_FORMAT format,
                           const halation::Image* pixels) const;
  /// Returns a texture like `original` that the processor can read.
  Result<ComPtr<ID3D11Texture2D>> make_staging_texture(ID3D11Texture2D& original) const;
  Result<Handle> make_shaders(const loader::Bytecode& code) const;
  Result<ComPtr<ID3D11Buffer>> make_quads() const;
  Result<ComPtr<ID3D11Buffer>> make_constant_buffer(UINT size) const;
  Result<ComPtr<ID3D11RasterizerState>> make_rasterizer() const;
  Result<ComPtr<ID3D11BlendState>> make_alpha_mask() const;

  ComPtr<ID3D11Device> handle;
};

}  // namespace halation::runtime::d3d11
