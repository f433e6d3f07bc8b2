// Reads the C structs that chains and players share.
#pragma once

#include "capi/boundary.hpp"
#include "halation/chain.hpp"

namespace halation::capi {

Result<Frame> read_frame(const halation_frame* frame);

Result<VulkanDevice> read_device(const halation_vulkan_device* device);
Result<GlDevice> read_device(const halation_gl_device* device);
Result<DeviceTraits> read_device(const halation_device_traits* device);

Result<VulkanTargets> read_images(const halation_vulkan_targets* targets);
Result<GlTargets> read_images(const halation_gl_targets* targets);

Result<ChainOptions> read_options(const halation_chain_options* given);

/// Draws a frame with a Chain or a Player.
template <class Drawer, class Targets>
Result<> draw_frame(Drawer& drawer, const halation_frame* frame, const Targets* targets) {
  ASSIGN_OR_RETURN(const Frame read, read_frame(frame));
  ASSIGN_OR_RETURN(const auto images, read_images(targets));
  return drawer.draw(read, images);
}

}  // namespace halation::capi
