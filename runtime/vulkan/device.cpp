#include "runtime/vulkan/device.hpp"

#include <algorithm>
#include <cstring>

#include "presets/formats.hpp"

namespace halation::runtime::vulkan {
namespace {

// These are in the order of Format.
constexpr VkFormat kVulkanFormats[] = {VK_FORMAT_UNDEFINED,
                                       VK_FORMAT_R8_UNORM,
                                       VK_FORMAT_R8_UINT,
                                       VK_FORMAT_R8_SINT,
                                       VK_FORMAT_R8G8_UNORM,
                                       VK_FORMAT_R8G8_UINT,
                                       VK_FORMAT_R8G8_SINT,
                                       VK_FORMAT_R8G8B8A8_UNORM,
                                       VK_FORMAT_R8G8B8A8_UINT,
                                       VK_FORMAT_R8G8B8A8_SINT,
                                       VK_FORMAT_R8G8B8A8_SRGB,
                                       VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                       VK_FORMAT_A2B10G10R10_UINT_PACK32,
                                       VK_FORMAT_R16_UINT,
                                       VK_FORMAT_R16_SINT,
                                       VK_FORMAT_R16_SFLOAT,
                                       VK_FORMAT_R16G16_UINT,
                                       VK_FORMAT_R16G16_SINT,
                                       VK_FORMAT_R16G16_SFLOAT,
                                       VK_FORMAT_R16G16B16A16_UINT,
                                       VK_FORMAT_R16G16B16A16_SINT,
                                       VK_FORMAT_R16G16B16A16_SFLOAT,
                                       VK_FORMAT_R32_UINT,
                                       VK_FORMAT_R32_SINT,
                                       VK_FORMAT_R32_SFLOAT,
                                       VK_FORMAT_R32G32_UINT,
                                       VK_FORMAT_R32G32_SINT,
                                       VK_FORMAT_R32G32_SFLOAT,
                                       VK_FORMAT_R32G32B32A32_UINT,
                                       VK_FORMAT_R32G32B32A32_SINT,
                                       VK_FORMAT_R32G32B32A32_SFLOAT};
static_assert(std::size(kVulkanFormats) == std::size(presets::kFormats) + 1);

// These are in the order of Wrap.
constexpr VkSamplerAddressMode kAddressModes[] = {
    VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};

}  // namespace

Result<> check(VkResult result, const char* action) {
  if (result >= VK_SUCCESS) return {};
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
    return error(Code::OutOfMemory, "Vulkan has no memory left to {}", action);
  }
  return error(Code::GpuError, "Vulkan failed to {} (VkResult {})", action,
               static_cast<int>(result));
}

VkFormat to_vulkan(Format format) { return kVulkanFormats[static_cast<std::size_t>(format)]; }

Result<Device> Device::load(const VulkanDevice& host) {
  if (host.get_instance_proc_addr == nullptr || host.instance == nullptr ||
      host.physical_device == nullptr || host.device == nullptr) {
    return error(
        Code::BadArgument,
        "a Vulkan chain needs vkGetInstanceProcAddr, an instance, a physical device and a device");
  }
  Device device;
  device.handle = static_cast<VkDevice>(host.device);
  device.physical = static_cast<VkPhysicalDevice>(host.physical_device);
  const char* missing = nullptr;
  const auto find_in_instance = [&](const char* name) {
    return reinterpret_cast<PFN_vkGetInstanceProcAddr>(host.get_instance_proc_addr)(
        static_cast<VkInstance>(host.instance), name);
  };
  std::function<PFN_vkVoidFunction(const char*)> find = find_in_instance;
  const auto load = [&]<class Function>(Function& function, const char* name) {
    if (missing == nullptr) function = reinterpret_cast<Function>(find(name));
    if (missing == nullptr && function == nullptr) missing = name;
  };
#define HALATION_LOAD(name) load(device.name, "vk" #name);
  HALATION_VULKAN_INSTANCE_FUNCTIONS(HALATION_LOAD)
  find = [&](const char* name) { return device.GetDeviceProcAddr(device.handle, name); };
  HALATION_VULKAN_DEVICE_FUNCTIONS(HALATION_LOAD)
  if (missing != nullptr) return error(Code::GpuError, "the Vulkan loader has no {}", missing);
  // Only the instance's own functions are sure to be null for an extension that is not enabled.
  find = find_in_instance;
  if (find("vkCreateDebugUtilsMessengerEXT") != nullptr) {
    HALATION_LOAD(CmdBeginDebugUtilsLabelEXT)
    HALATION_LOAD(CmdEndDebugUtilsLabelEXT)
    HALATION_LOAD(SetDebugUtilsObjectNameEXT)
  }
#undef HALATION_LOAD
  device.GetPhysicalDeviceProperties(device.physical, &device.properties);
  device.GetPhysicalDeviceFeatures(device.physical, &device.features);
  device.GetPhysicalDeviceMemoryProperties(device.physical, &device.memory);
  return device;
}

DeviceTraits Device::traits() const {
  const VkPhysicalDeviceLimits& limits = properties.limits;
  DeviceTraits traits{
      .largest_side = std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth,
                                limits.maxFramebufferHeight, limits.maxViewportDimensions[0],
                                limits.maxViewportDimensions[1]}),
      .uniform_alignment = static_cast<std::uint32_t>(limits.minUniformBufferOffsetAlignment),
      .uses_clip_quad = true};
  for (const auto& format : presets::kFormats) {
    VkFormatProperties support;
    GetPhysicalDeviceFormatProperties(physical, to_vulkan(format.value), &support);
    const auto lacks = [&](VkFormatFeatureFlags flags) {
      return (support.optimalTilingFeatures & flags) != flags;
    };
    if (lacks(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT))
      traits.unrenderable_formats.push_back(format.value);
    if (lacks(VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT | VK_FORMAT_FEATURE_BLIT_SRC_BIT |
              VK_FORMAT_FEATURE_BLIT_DST_BIT)) {
      traits.unfilterable_formats.push_back(format.value);
    }
  }
  return traits;
}

Result<Owned<VkDeviceMemory>> Device::allocate(const VkMemoryRequirements& needs,
                                               VkMemoryPropertyFlags flags) const {
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) == 0 ||
        (memory.memoryTypes[type].propertyFlags & flags) != flags)
      continue;
    return make(AllocateMemory, FreeMemory,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                 .allocationSize = needs.size,
                 .memoryTypeIndex = type});
  }
  return error(Code::GpuError, "the device has no memory of the kind that is needed");
}

Result<Buffer> Device::make_buffer(VkDeviceSize size, VkBufferUsageFlags usage,
                                   const void* content) const {
  Buffer made{.size = size};
  ASSIGN_OR_RETURN(
      made.buffer,
      make(CreateBuffer, DestroyBuffer,
           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage}));
  VkMemoryRequirements needs;
  GetBufferMemoryRequirements(handle, made.buffer, &needs);
  constexpr VkMemoryPropertyFlags kMappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // The processor reads uncached memory very slowly, but not every device has another kind.
  const bool is_read_back = usage == VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  auto allocated =
      allocate(needs, is_read_back ? kMappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : kMappable);
  if (!allocated && is_read_back) allocated = allocate(needs, kMappable);
  ASSIGN_OR_RETURN(made.memory, std::move(allocated));
  RETURN_IF_FAILED(check(BindBufferMemory(handle, made.buffer, made.memory, 0), "bind a buffer"));
  RETURN_IF_FAILED(
      check(MapMemory(handle, made.memory, 0, VK_WHOLE_SIZE, 0, &made.mapped), "map a buffer"));
  if (content != nullptr) std::memcpy(made.mapped, content, size);
  return made;
}

Result<GpuImage> Device::make_image(Size size, VkFormat format, std::uint32_t levels,
                                    VkImageUsageFlags usage) const {
  GpuImage made;
  ASSIGN_OR_RETURN(made.image,
                   make(CreateImage, DestroyImage,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = format,
                         .extent = {size.width, size.height, 1},
                         .mipLevels = levels,
                         .arrayLayers = 1,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                  VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}));
  VkMemoryRequirements needs;
  GetImageMemoryRequirements(handle, made.image, &needs);
  ASSIGN_OR_RETURN(made.memory, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT));
  RETURN_IF_FAILED(check(BindImageMemory(handle, made.image, made.memory, 0), "bind an image"));
  ASSIGN_OR_RETURN(made.view, make_view(made.image, format, levels));
  return made;
}

Result<Owned<VkImageView>> Device::make_view(VkImage image, VkFormat format, std::uint32_t levels,
                                             std::uint32_t layer) const {
  return make(CreateImageView, DestroyImageView,
              {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
               .image = image,
               .viewType = VK_IMAGE_VIEW_TYPE_2D,
               .format = format,
               .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, levels, layer, 1}});
}

Result<Owned<VkFramebuffer>> Device::make_framebuffer(VkRenderPass render_pass, VkImageView view,
                                                      Size size) const {
  return make(CreateFramebuffer, DestroyFramebuffer,
              {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
               .renderPass = render_pass,
               .attachmentCount = 1,
               .pAttachments = &view,
               .width = size.width,
               .height = size.height,
               .layers = 1});
}

Result<Owned<VkSampler>> Device::make_sampler(Sampler sampler, bool for_integers) const {
  const VkFilter filter = sampler.linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkSamplerAddressMode address = kAddressModes[static_cast<std::size_t>(sampler.wrap)];
  return make(CreateSampler, DestroySampler,
              {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
               .magFilter = filter,
               .minFilter = filter,
               .mipmapMode = sampler.mip == MipFilter::Linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                              : VK_SAMPLER_MIPMAP_MODE_NEAREST,
               .addressModeU = address,
               .addressModeV = address,
               .addressModeW = address,
               .maxLod = sampler.mip == MipFilter::Off ? 0 : VK_LOD_CLAMP_NONE,
               .borderColor = for_integers ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK
                                           : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK});
}

void Device::transition(VkCommandBuffer commands, VkImage image, std::uint32_t first_level,
                        std::uint32_t count, VkImageLayout from, VkImageLayout to) const {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = kImageWrites,
      .dstAccessMask = kImageUses,
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image,
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, first_level, count, 0, 1}};
  CmdPipelineBarrier(commands, kImageStages, kImageStages, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace halation::runtime::vulkan
