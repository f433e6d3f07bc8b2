#pragma once

#include "runtime/d3d12/device.hpp"

namespace halation::runtime::d3d12 {

/// The host's objects for one frame. It holds no reference, so that a swap chain can be resized.
struct HostImages {
  /// Fails if an object is missing, or is not what the frame says.
  static Result<HostImages> of(const Device& device, const Frame& frame,
                               const D3D12Targets& targets);

  ID3D12GraphicsCommandList* commands = nullptr;
  ID3D12Resource* input = nullptr;
  ID3D12Resource* output = nullptr;  ///< It may be null if there is an `output_view`.
  DXGI_FORMAT input_format = DXGI_FORMAT_UNKNOWN;
  DXGI_FORMAT output_format = DXGI_FORMAT_UNKNOWN;
  D3D12_CPU_DESCRIPTOR_HANDLE input_view{};
  D3D12_CPU_DESCRIPTOR_HANDLE output_view{};
  UINT input_subresource = 0;  ///< It is the first level of the frame's layer.
};

}  // namespace halation::runtime::d3d12
