// The commands that change an image without a draw. Each leaves it readable by shaders.
#pragma once

#include "runtime/vulkan/device.hpp"

namespace halation::runtime::vulkan {

void record_clear(const Device& device, VkCommandBuffer commands, const GpuImage& image);

/// Fills level 0 from `pixels`, and the other levels from that.
void record_upload(const Device& device, VkCommandBuffer commands, const GpuImage& image,
                   VkBuffer pixels);
/// Copies the first level, which is in `layout` before and after, for the processor to read.
void record_download(const Device& device, VkCommandBuffer commands, const GpuImage& image,
                     VkImageLayout layout, VkBuffer pixels);

/// Fills the other levels from level 0, which is in `layout`.
void record_mipmaps(const Device& device, VkCommandBuffer commands, const GpuImage& image,
                    VkImageLayout layout);

}  // namespace halation::runtime::vulkan
