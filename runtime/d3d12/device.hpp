// Creates objects on the host's Direct3D 12 device.
#pragma once

#include "halation/chain.hpp"
#include "runtime/direct3d/api.hpp"

// This header needs the definition that the one above makes.
#include <d3d12.h>

namespace halation::runtime::d3d12 {

using direct3d::check;
using direct3d::ComPtr;

/// Between steps, every level of every image of ours is in this state.
inline constexpr D3D12_RESOURCE_STATES kReadable = D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;

struct Buffer {
  ComPtr<ID3D12Resource> resource;
  std::uint8_t* mapped = nullptr;  ///< Only an upload buffer is mapped.
};

/// Hands out a heap's descriptors in order.
struct DescriptorHeap {
  D3D12_CPU_DESCRIPTOR_HANDLE for_writing(UINT index) const {
    return {handle->GetCPUDescriptorHandleForHeapStart().ptr + SIZE_T{index} * stride};
  }
  D3D12_GPU_DESCRIPTOR_HANDLE for_shaders(UINT index) const {
    return {handle->GetGPUDescriptorHandleForHeapStart().ptr + UINT64{index} * stride};
  }

  ComPtr<ID3D12DescriptorHeap> handle;
  UINT stride = 0;
  UINT size = 0;
};

/// Its root signature has the constant buffers b0 and b1. If the program has textures, a table of
/// their views follows, and one of their samplers, both in the order of the binding map.
struct Pipeline {
  static constexpr UINT kViewTable = 2;
  static constexpr UINT kSamplerTable = 3;

  ComPtr<ID3D12RootSignature> signature;
  ComPtr<ID3D12PipelineState> state;
};

/// A buffer that the first level of a texture is copied to, for the processor to read.
struct Download {
  /// The texture is in `state` before and after.
  void record(ID3D12GraphicsCommandList& commands, ID3D12Resource* texture,
              D3D12_RESOURCE_STATES state) const;
  /// Calls `use` with the rows and their pitch. The GPU must have finished the copy.
  Result<> read(const std::function<void(const std::uint8_t*, std::size_t)>& use) const;

  ComPtr<ID3D12Resource> buffer;
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT footprint{};
};

class Device {
 public:
  struct Image {
    PlannedImage description{};
    DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
    ComPtr<ID3D12Resource> texture;
    /// It holds the pixels of level 0 until a frame has copied them.
    ComPtr<ID3D12Resource> upload;
    D3D12_PLACED_SUBRESOURCE_FOOTPRINT footprint{};
  };

  static Result<Device> of(const D3D12Device& host);

  ID3D12Device* operator->() const { return handle.Get(); }
  std::vector<AnyTarget> runnable_targets() const;
  DeviceTraits traits() const;
  /// Returns a format's D3D12_FORMAT_SUPPORT1 bits.
  UINT support_of(DXGI_FORMAT format) const;

  Result<ComPtr<ID3D12Resource>> make_texture(Size size, UINT16 layers, UINT16 levels,
                                              DXGI_FORMAT format, D3D12_RESOURCE_FLAGS flags,
                                              D3D12_RESOURCE_STATES state) const;
  Result<Image> make_image(const PlannedImage& wanted, DXGI_FORMAT format,
                           const halation::Image* pixels) const;
  /// `heap` is either an upload or a readback heap.
  Result<Buffer> make_buffer(D3D12_HEAP_TYPE heap, std::size_t size) const;
  Result<Download> make_download(ID3D12Resource& texture) const;
  /// Shaders can see every kind of heap but that of render targets.
  Result<DescriptorHeap> make_heap(D3D12_DESCRIPTOR_HEAP_TYPE kind, UINT size) const;
  Result<Handle> make_pipeline(const BindingMap& bindings, const loader::Bytecode& code,
                               const PipelineState& state) const;

  ComPtr<ID3D12Device> handle;
};

void transition(ID3D12GraphicsCommandList& commands, ID3D12Resource* resource, UINT subresource,
                D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to);

D3D12_TEXTURE_COPY_LOCATION place_in_texture(ID3D12Resource* texture, UINT subresource);
D3D12_TEXTURE_COPY_LOCATION place_in_buffer(ID3D12Resource* buffer,
                                            const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& footprint);

}  // namespace halation::runtime::d3d12
