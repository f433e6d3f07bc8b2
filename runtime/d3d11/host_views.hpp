#pragma once

#include "runtime/d3d11/device.hpp"

namespace halation::runtime::d3d11 {

/// The host's objects for one frame. It holds no reference, so that a swap chain can be resized.
struct HostViews {
  /// Fails if an object is missing, or is not what the frame says.
  static Result<HostViews> of(const Device& device, const Frame& frame,
                              const D3D11Targets& targets);

  ID3D11DeviceContext* context = nullptr;
  ID3D11ShaderResourceView* input = nullptr;
  ID3D11RenderTargetView* output = nullptr;
  ID3D11Resource* input_texture = nullptr;
  UINT input_subresource = 0;  ///< It is the view's first level, in the frame's layer.
  DXGI_FORMAT input_format = DXGI_FORMAT_UNKNOWN;
};

}  // namespace halation::runtime::d3d11
