#include "runtime/d3d11/state_guard.hpp"

#include "core/limits.hpp"

namespace halation::runtime::d3d11 {

using Context = ID3D11DeviceContext;
using NewerContext = ID3D11DeviceContext1;

StateGuard::StateGuard(Context& context, D3D_FEATURE_LEVEL level)
    : context_(context),
      newer_context_(direct3d::query<NewerContext>(&context)),
      writable_slots_(level > D3D_FEATURE_LEVEL_11_0    ? D3D11_1_UAV_SLOT_COUNT
                      : level == D3D_FEATURE_LEVEL_11_0 ? D3D11_PS_CS_UAV_REGISTER_COUNT
                                                        : 0) {
  context.IAGetInputLayout(&layout_);
  context.IAGetPrimitiveTopology(&topology_);
  context.IAGetVertexBuffers(0, 1, &vertices_, &vertex_stride_, &vertex_offset_);
  save_stages();
  context.RSGetState(&rasterizer_);
  context.RSGetViewports(&viewport_count_, nullptr);
  context.RSGetViewports(&viewport_count_, viewports_);
  context.OMGetRenderTargets(D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT, targets_.items, &depth_);
  if (writable_slots_ > 0) {
    context.OMGetRenderTargetsAndUnorderedAccessViews(0, nullptr, nullptr, 0, writable_slots_,
                                                      writables_.items);
  }
  context.OMGetBlendState(&blend_, blend_factor_, &sample_mask_);
  context.GetPredication(&predicate_, &predicate_value_);
}

void StateGuard::save_stages() {
  const auto save = [&](auto get, auto& stage) {
    (context_.*get)(&stage.shader, stage.instances.items, &stage.instance_count);
  };
  save(&Context::VSGetShader, vertex_);
  save(&Context::HSGetShader, hull_);
  save(&Context::DSGetShader, domain_);
  save(&Context::GSGetShader, geometry_);
  save(&Context::PSGetShader, pixel_);
  const auto save_constants = [&](auto get, auto get_parts, Constants& saved) {
    if (!newer_context_) return (context_.*get)(0, 2, saved.buffers.items);
    (newer_context_.Get()->*get_parts)(0, 2, saved.buffers.items, saved.firsts, saved.counts);
  };
  save_constants(&Context::VSGetConstantBuffers, &NewerContext::VSGetConstantBuffers1,
                 vertex_constants_);
  save_constants(&Context::PSGetConstantBuffers, &NewerContext::PSGetConstantBuffers1,
                 pixel_constants_);
  context_.PSGetShaderResources(0, limits::kBindings, views_.items);
  context_.PSGetSamplers(0, limits::kBindings, samplers_.items);
}

// The targets go back first, since Direct3D refuses a view of what is bound as a target.
StateGuard::~StateGuard() {
  restore_targets();
  context_.OMSetBlendState(blend_.Get(), blend_factor_, sample_mask_);
  context_.SetPredication(predicate_.Get(), predicate_value_);
  context_.RSSetState(rasterizer_.Get());
  context_.RSSetViewports(viewport_count_, viewports_);
  restore_stages();
  context_.IASetInputLayout(layout_.Get());
  context_.IASetPrimitiveTopology(topology_);
  context_.IASetVertexBuffers(0, 1, vertices_.GetAddressOf(), &vertex_stride_, &vertex_offset_);
}

void StateGuard::restore_targets() {
  const UINT targets = targets_.used();
  const UINT end = writables_.used();
  if (end <= targets) return context_.OMSetRenderTargets(targets, targets_.items, depth_.Get());
  // A count of -1 leaves a view's hidden counter as it is.
  std::array<UINT, D3D11_1_UAV_SLOT_COUNT> counts{};
  counts.fill(~0U);
  context_.OMSetRenderTargetsAndUnorderedAccessViews(targets, targets_.items, depth_.Get(), targets,
                                                     end - targets, writables_.items + targets,
                                                     counts.data());
}

void StateGuard::restore_stages() {
  const auto restore = [&](auto set, auto& stage) {
    const UINT count = stage.instances.used();
    (context_.*set)(stage.shader.Get(), count > 0 ? stage.instances.items : nullptr, count);
  };
  restore(&Context::VSSetShader, vertex_);
  restore(&Context::HSSetShader, hull_);
  restore(&Context::DSSetShader, domain_);
  restore(&Context::GSSetShader, geometry_);
  restore(&Context::PSSetShader, pixel_);
  const auto restore_constants = [&](auto set, auto set_part, const Constants& saved) {
    for (UINT slot = 0; slot < 2; ++slot) {
      ID3D11Buffer* const* buffer = &saved.buffers.items[slot];
      // A buffer that was bound whole reads back as the largest range. Some drivers take no range.
      const bool is_part = *buffer != nullptr && saved.counts[slot] != 0 &&
                           (saved.firsts[slot] != 0 ||
                            saved.counts[slot] < D3D11_REQ_CONSTANT_BUFFER_ELEMENT_COUNT) &&
                           saved.counts[slot] % 16 == 0;
      if (is_part) {
        (newer_context_.Get()->*set_part)(slot, 1, buffer, &saved.firsts[slot],
                                          &saved.counts[slot]);
      } else {
        (context_.*set)(slot, 1, buffer);
      }
    }
  };
  restore_constants(&Context::VSSetConstantBuffers, &NewerContext::VSSetConstantBuffers1,
                    vertex_constants_);
  restore_constants(&Context::PSSetConstantBuffers, &NewerContext::PSSetConstantBuffers1,
                    pixel_constants_);
  context_.PSSetShaderResources(0, limits::kBindings, views_.items);
  context_.PSSetSamplers(0, limits::kBindings, samplers_.items);
}

}  // namespace halation::runtime::d3d11
