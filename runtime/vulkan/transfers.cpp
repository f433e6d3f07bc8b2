#include "runtime/vulkan/transfers.hpp"

#include <algorithm>

namespace halation::runtime::vulkan {
namespace {

constexpr VkImageLayout kSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout kDestination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
constexpr VkImageLayout kReadable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

VkImageSubresourceLayers level_of(std::uint32_t level) {
  return {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1};
}

VkOffset3D far_corner(Size size, std::uint32_t level) {
  return {static_cast<std::int32_t>(std::max(size.width >> level, 1U)),
          static_cast<std::int32_t>(std::max(size.height >> level, 1U)), 1};
}

}  // namespace

void record_clear(const Device& device, VkCommandBuffer commands, const GpuImage& image) {
  const std::uint32_t levels = image.description.levels;
  const VkClearColorValue zero{};
  const VkImageSubresourceRange range{VK_IMAGE_ASPECT_COLOR_BIT, 0, levels, 0, 1};
  device.transition(commands, image.image, 0, levels, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
  device.CmdClearColorImage(commands, image.image, kDestination, &zero, 1, &range);
  device.transition(commands, image.image, 0, levels, kDestination, kReadable);
}

void record_upload(const Device& device, VkCommandBuffer commands, const GpuImage& image,
                   VkBuffer pixels) {
  const Size size = image.description.size;
  const VkBufferImageCopy region{.imageSubresource = level_of(0),
                                 .imageExtent = {size.width, size.height, 1}};
  device.transition(commands, image.image, 0, 1, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
  device.CmdCopyBufferToImage(commands, pixels, image.image, kDestination, 1, &region);
  record_mipmaps(device, commands, image, kDestination);
}

void record_download(const Device& device, VkCommandBuffer commands, const GpuImage& image,
                     VkImageLayout layout, VkBuffer pixels) {
  const Size size = image.description.size;
  const VkBufferImageCopy region{.imageSubresource = level_of(0),
                                 .imageExtent = {size.width, size.height, 1}};
  const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  device.transition(commands, image.image, 0, 1, layout, kSource);
  device.CmdCopyImageToBuffer(commands, image.image, kSource, pixels, 1, &region);
  device.transition(commands, image.image, 0, 1, kSource, layout);
  device.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                            1, &to_host, 0, nullptr, 0, nullptr);
}

void record_mipmaps(const Device& device, VkCommandBuffer commands, const GpuImage& image,
                    VkImageLayout layout) {
  const PlannedImage& description = image.description;
  device.transition(commands, image.image, 0, 1, layout, kSource);
  for (std::uint32_t level = 1; level < description.levels; ++level) {
    const VkImageBlit blit{level_of(level - 1),
                           {{}, far_corner(description.size, level - 1)},
                           level_of(level),
                           {{}, far_corner(description.size, level)}};
    device.transition(commands, image.image, level, 1, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
    device.CmdBlitImage(commands, image.image, kSource, image.image, kDestination, 1, &blit,
                        VK_FILTER_LINEAR);
    device.transition(commands, image.image, level, 1, kDestination, kSource);
  }
  device.transition(commands, image.image, 0, description.levels, kSource, kReadable);
}

}  // namespace halation::runtime::vulkan
