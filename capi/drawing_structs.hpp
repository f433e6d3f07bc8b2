// Reads the C structs that chains and players share.
#pragma once

#include "capi/boundary.hpp"
#include "capi/plan_view.hpp"
#include "halation/chain.hpp"

namespace halation::capi {

Result<Frame> read_frame(const halation_frame* frame);

Result<VulkanDevice> read_device(const halation_vulkan_device* device);
Result<GlDevice> read_device(const halation_gl_device* device);
Result<D3D11Device> read_device(const halation_d3d11_device* device);
Result<D3D12Device> read_device(const halation_d3d12_device* device);
Result<DeviceTraits> read_device(const halation_device_traits* device);

Result<VulkanTargets> read_images(const halation_vulkan_targets* targets);
Result<GlTargets> read_images(const halation_gl_targets* targets);
Result<D3D11Targets> read_images(const halation_d3d11_targets* targets);
Result<D3D12Targets> read_images(const halation_d3d12_targets* targets);

Result<ChainOptions> read_options(const halation_chain_options* given);

/// Draws a frame with a Chain or a Player.
template <class Drawer, class Targets>
Result<> draw_frame(Drawer& drawer, const halation_frame* frame, const Targets* targets) {
  ASSIGN_OR_RETURN(const Frame read, read_frame(frame));
  ASSIGN_OR_RETURN(const auto images, read_images(targets));
  return drawer.draw(read, images);
}

/// Plans a frame with a Chain or a Player, and sets `*out` to its description in `view`.
template <class Drawer>
Result<> plan_frame(Drawer& drawer, const halation_frame* frame, PlanView& view,
                    const halation_plan** out) {
  REQUIRE_GIVEN(out);
  *out = nullptr;
  ASSIGN_OR_RETURN(const Frame read, read_frame(frame));
  ASSIGN_OR_RETURN(const FramePlan* plan, drawer.plan(read));
  *out = view.describe(*plan);
  return {};
}

}  // namespace halation::capi
