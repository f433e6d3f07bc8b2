#pragma once

#include "core/limits.hpp"
#include "runtime/d3d11/device.hpp"

namespace halation::runtime::d3d11 {

/// Saves every part of a context's state that a frame sets, and puts it back when it is destroyed.
class StateGuard {
 public:
  StateGuard(ID3D11DeviceContext& context, D3D_FEATURE_LEVEL level);
  StateGuard(const StateGuard&) = delete;
  StateGuard& operator=(const StateGuard&) = delete;
  ~StateGuard();

 private:
  // The context adds a reference to each object that it returns.
  template <class Interface, UINT kCount>
  struct References {
    References() = default;
    References(const References&) = delete;
    ~References() {
      for (Interface* item : items) {
        if (item != nullptr) item->Release();
      }
    }

    // Returns the number of items up to the last one that is set.
    UINT used() const {
      UINT count = kCount;
      while (count > 0 && items[count - 1] == nullptr) --count;
      return count;
    }

    Interface* items[kCount]{};
  };

  template <class Interface>
  struct Stage {
    ComPtr<Interface> shader;
    References<ID3D11ClassInstance, D3D11_SHADER_MAX_INTERFACES> instances;
    UINT instance_count = D3D11_SHADER_MAX_INTERFACES;
  };

  // From Direct3D 11.1 on, a host may bind a part of a constant buffer.
  struct Constants {
    References<ID3D11Buffer, 2> buffers;
    UINT firsts[2]{};
    UINT counts[2]{};
  };

  void save_stages();
  void restore_stages();
  void restore_targets();

  ID3D11DeviceContext& context_;
  ComPtr<ID3D11DeviceContext1> newer_context_;
  UINT writable_slots_;

  ComPtr<ID3D11InputLayout> layout_;
  D3D11_PRIMITIVE_TOPOLOGY topology_{};
  ComPtr<ID3D11Buffer> vertices_;
  UINT vertex_stride_ = 0;
  UINT vertex_offset_ = 0;

  Stage<ID3D11VertexShader> vertex_;
  Stage<ID3D11HullShader> hull_;
  Stage<ID3D11DomainShader> domain_;
  Stage<ID3D11GeometryShader> geometry_;
  Stage<ID3D11PixelShader> pixel_;
  Constants vertex_constants_;
  Constants pixel_constants_;
  References<ID3D11ShaderResourceView, limits::kBindings> views_;
  References<ID3D11SamplerState, limits::kBindings> samplers_;

  ComPtr<ID3D11RasterizerState> rasterizer_;
  D3D11_VIEWPORT viewports_[D3D11_VIEWPORT_AND_SCISSORRECT_OBJECT_COUNT_PER_PIPELINE]{};
  UINT viewport_count_ = 0;

  References<ID3D11RenderTargetView, D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT> targets_;
  ComPtr<ID3D11DepthStencilView> depth_;
  References<ID3D11UnorderedAccessView, D3D11_1_UAV_SLOT_COUNT> writables_;
  ComPtr<ID3D11BlendState> blend_;
  float blend_factor_[4]{};
  UINT sample_mask_ = 0;
  ComPtr<ID3D11Predicate> predicate_;
  BOOL predicate_value_ = FALSE;
};

}  // namespace halation::runtime::d3d11
