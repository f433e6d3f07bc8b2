// The host's Vulkan device: its functions, and owners for its objects.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <atomic>

#include "core/errors.hpp"
#include "halation/chain.hpp"

// clang-format off
#define HALATION_VULKAN_INSTANCE_FUNCTIONS(X) \
  X(GetDeviceProcAddr) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceMemoryProperties) \
  X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceFeatures)
// clang-format on

// clang-format off
#define HALATION_VULKAN_DEVICE_FUNCTIONS(X) \
  X(AllocateDescriptorSets) X(AllocateMemory) X(BindBufferMemory) X(BindImageMemory) \
  X(CmdBeginRenderPass) X(CmdBindDescriptorSets) X(CmdBindPipeline) X(CmdBindVertexBuffers) \
  X(CmdBlitImage) X(CmdClearColorImage) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) \
  X(CmdDraw) X(CmdEndRenderPass) \
  X(CmdPipelineBarrier) X(CmdPushConstants) X(CmdResetQueryPool) X(CmdSetScissor) \
  X(CmdSetViewport) X(CmdWriteTimestamp) X(CreateBuffer) X(CreateDescriptorPool) \
  X(CreateDescriptorSetLayout) X(CreateFramebuffer) X(CreateGraphicsPipelines) X(CreateImage) \
  X(CreateImageView) X(CreatePipelineCache) X(CreatePipelineLayout) X(CreateQueryPool) \
  X(CreateRenderPass) X(CreateSampler) X(CreateShaderModule) X(DestroyBuffer) \
  X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyFramebuffer) X(DestroyImage) \
  X(DestroyImageView) X(DestroyPipeline) X(DestroyPipelineCache) X(DestroyPipelineLayout) \
  X(DestroyQueryPool) X(DestroyRenderPass) X(DestroySampler) X(DestroyShaderModule) \
  X(FreeMemory) X(GetBufferMemoryRequirements) X(GetImageMemoryRequirements) \
  X(GetPipelineCacheData) X(GetQueryPoolResults) X(MapMemory) X(UpdateDescriptorSets)
// clang-format on

namespace halation::runtime::vulkan {

/// Turns a VkResult into a Result.
Result<> check(VkResult result, const char* action);

/// What an object needs of its device. It must outlive the object.
struct DeviceState {
  VkDevice handle = VK_NULL_HANDLE;
  /// Once this is set, no object is created or destroyed. It is a pointer so that it can be copied.
  std::shared_ptr<std::atomic<bool>> is_abandoned = std::make_shared<std::atomic<bool>>(false);
};

template <class Handle>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(const DeviceState& device, Handle handle, Destroy destroy)
      : device_(&device), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE && !*device_->is_abandoned)
      destroy_(device_->handle, handle_, nullptr);
  }

  operator Handle() const { return handle_; }
  const Handle* address() const { return &handle_; }
  void hand_to(const DeviceState& device) { device_ = &device; }

 private:
  const DeviceState* device_ = nullptr;
  Handle handle_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

struct Buffer {
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
  void* mapped = nullptr;
  VkDeviceSize size = 0;
};

struct GpuImage {
  Owned<VkDeviceMemory> memory;
  Owned<VkImage> image;
  Owned<VkImageView> view;
  Owned<VkImageView> first_level;  // Only a Target has this view and the framebuffer.
  Owned<VkFramebuffer> framebuffer;
  Buffer pixels;  // A texture has these until a frame uploads them.
  PlannedImage description;

  void hand_to(const DeviceState& device) {
    memory.hand_to(device);
    image.hand_to(device);
    view.hand_to(device);
    first_level.hand_to(device);
    framebuffer.hand_to(device);
  }
};

VkFormat to_vulkan(Format format);

struct Device : DeviceState {
  static Result<Device> load(const VulkanDevice& host);

  template <class Handle, class Info>
  Result<Owned<Handle>> make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*,
                                                         const VkAllocationCallbacks*, Handle*),
                             typename Owned<Handle>::Destroy destroy,
                             const std::type_identity_t<Info>& info) const {
    if (*is_abandoned) return error(Code::Cancelled, "cancelled");
    Handle made = VK_NULL_HANDLE;
    RETURN_IF_FAILED(check(create(handle, &info, nullptr, &made), "create an object"));
    if (made == VK_NULL_HANDLE)
      return error(Code::GpuError, "Vulkan reports success, and gives no object");
    return Owned<Handle>(*this, made, destroy);
  }

  /// Creates a host-coherent buffer that stays mapped for its whole life.
  Result<Buffer> make_buffer(VkDeviceSize size, VkBufferUsageFlags usage,
                             const void* content = nullptr) const;
  /// Creates an image, with a view of all its levels.
  Result<GpuImage> make_image(Size size, VkFormat format, std::uint32_t levels,
                              VkImageUsageFlags usage) const;
  Result<Owned<VkImageView>> make_view(VkImage image, VkFormat format, std::uint32_t levels,
                                       std::uint32_t layer = 0) const;
  Result<Owned<VkFramebuffer>> make_framebuffer(VkRenderPass render_pass, VkImageView view,
                                                Size size) const;
  Result<Owned<VkSampler>> make_sampler(Sampler sampler, bool for_integers) const;

  /// Moves `count` levels to a new layout, ordered after and before every use that we make of
  /// images.
  void transition(VkCommandBuffer commands, VkImage image, std::uint32_t first_level,
                  std::uint32_t count, VkImageLayout from, VkImageLayout to) const;

  DeviceTraits traits() const;

  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceFeatures features{};
  VkPhysicalDeviceMemoryProperties memory{};

#define HALATION_DECLARE(name) PFN_vk##name name = nullptr;
  HALATION_VULKAN_INSTANCE_FUNCTIONS(HALATION_DECLARE)
  HALATION_VULKAN_DEVICE_FUNCTIONS(HALATION_DECLARE)
  // These three are null unless the host has enabled VK_EXT_debug_utils.
  HALATION_DECLARE(SetDebugUtilsObjectNameEXT)
  HALATION_DECLARE(CmdBeginDebugUtilsLabelEXT)
  HALATION_DECLARE(CmdEndDebugUtilsLabelEXT)
#undef HALATION_DECLARE

 private:
  Result<Owned<VkDeviceMemory>> allocate(const VkMemoryRequirements& needs,
                                         VkMemoryPropertyFlags flags) const;
};

inline constexpr VkPipelineStageFlags kImageStages = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
                                                     VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT |
                                                     VK_PIPELINE_STAGE_TRANSFER_BIT;
inline constexpr VkAccessFlags kImageWrites =
    VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
inline constexpr VkAccessFlags kImageUses = kImageWrites | VK_ACCESS_SHADER_READ_BIT |
                                            VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
                                            VK_ACCESS_TRANSFER_READ_BIT;

}  // namespace halation::runtime::vulkan
