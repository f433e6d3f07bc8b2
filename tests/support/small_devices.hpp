// Devices that claim no more than Vulkan 1.0 and OpenGL ES 3.0 guarantee, over real ones.
#pragma once

#include "runtime/vulkan/device.hpp"

namespace halation::test {

/// Returns `limits` with those that a chain can meet lowered to the specification's.
VkPhysicalDeviceLimits smallest_vulkan_limits(VkPhysicalDeviceLimits limits);

/// It has no optional feature, and cannot filter 32-bit floats. One at a time.
VulkanDevice smallest_vulkan(VulkanDevice real);

/// Its only extension is GL_EXT_color_buffer_float, without which many presets lose their range.
/// `real` is an ES context. One at a time.
GlDevice smallest_gles(const GlDevice& real);

}  // namespace halation::test
