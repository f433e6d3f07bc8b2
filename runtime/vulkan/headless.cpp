// A Vulkan 1.0 device without a swapchain, with several frames in flight.
#include <algorithm>
#include <bit>
#include <mutex>

#include "core/os/find_function.hpp"
#include "runtime/device/headless.hpp"
#include "runtime/vulkan/backend.hpp"
#include "runtime/vulkan/portability.hpp"
#include "runtime/vulkan/transfers.hpp"

// Looks up a Vulkan function that a host needs but that `Device` does not load.
#define VK(name) reinterpret_cast<PFN_vk##name>(get_proc_(instance_, "vk" #name))

namespace halation::headless {
namespace {

using namespace runtime::vulkan;

#if defined(_WIN32)
constexpr const char* kLibrary = "vulkan-1.dll";
constexpr const char* kAdvice = "install the GPU's own driver";
#elif defined(__APPLE__)
constexpr const char* kLibrary = "libvulkan.1.dylib";
constexpr const char* kAdvice = "install the Vulkan loader and MoltenVK";
#else
constexpr const char* kLibrary = "libvulkan.so.1";
constexpr const char* kAdvice = "on Debian, install libvulkan1 and mesa-vulkan-drivers";
#endif

constexpr std::uint32_t kFramesInFlight = 3;
constexpr VkImageLayout kAttachment = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;

class VulkanGpu final
    : public GpuOf<&Handles::vulkan, &Targets::vulkan, runtime::vulkan::create_backend> {
 public:
  explicit VulkanGpu(bool bgra) : GpuOf(Api::Vulkan, bgra) {}
  ~VulkanGpu() override {
    if (handles_.vulkan.device != nullptr) {
      auto* device = static_cast<VkDevice>(handles_.vulkan.device);
      VK(DeviceWaitIdle)(device);
      objects_.reset();
      VK(DestroyDevice)(device, nullptr);
    }
    if (messenger_ != VK_NULL_HANDLE)
      VK(DestroyDebugUtilsMessengerEXT)(instance_, messenger_, nullptr);
    if (instance_ != VK_NULL_HANDLE) VK(DestroyInstance)(instance_, nullptr);
  }

  Result<> open(const GpuOptions& options) {
    debug_messages_ = options.debug_messages;
    get_proc_ = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
        options.vulkan_loader != nullptr ? options.vulkan_loader
                                         : os::find_function(kLibrary, "vkGetInstanceProcAddr"));
    if (get_proc_ == nullptr) return error(Code::GpuError, "{} is missing; {}", kLibrary, kAdvice);
    RETURN_IF_FAILED(create_instance(debug_messages_ != nullptr, !options.has_layer_already));
    ASSIGN_OR_RETURN(const std::uint32_t family, create_device(options.device));
    ASSIGN_OR_RETURN(device_, Device::load(handles_.vulkan));
    RETURN_IF_FAILED(find_targets());
    name_ = fmt::format("vulkan ({})", device_.properties.deviceName);
    ASSIGN_OR_RETURN(objects_->pool,
                     device_.make(VK(CreateCommandPool), VK(DestroyCommandPool),
                                  {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                   .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                   .queueFamilyIndex = family}));
    const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = objects_->pool,
                                          .commandBufferCount = 1};
    for (Slot& slot : objects_->slots) {
      RETURN_IF_FAILED(check(VK(AllocateCommandBuffers)(device_.handle, &one, &slot.commands),
                             "allocate a command buffer"));
      ASSIGN_OR_RETURN(slot.fence, device_.make(VK(CreateFence), VK(DestroyFence),
                                                {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                                 .flags = VK_FENCE_CREATE_SIGNALED_BIT}));
    }
    return {};
  }

  // The next submission uploads the pixels.
  Result<> upload_input(const Image& image) override {
    RETURN_IF_FAILED(resize(objects_->input, image.size, Format::R8G8B8A8_UNORM, 0));
    input_pixels_ = image.pixels;
    has_new_input_ = true;
    return {};
  }

  Result<> make_output(const Pixels& pixels) override {
    RETURN_IF_FAILED(
        resize(objects_->output, pixels.size, pixels.format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT));
    return run([&](Slot& slot) -> Result<> {
      RETURN_IF_FAILED(upload(slot, objects_->output, pixels.bytes));
      device_.transition(slot.commands, objects_->output.image, 0, 1,
                         VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, kAttachment);
      return {};
    });
  }

  Result<> submit(const std::function<Result<>(const Targets&)>& record) override {
    const auto describe = [&](const GpuImage& image) {
      return VulkanImage{std::bit_cast<std::uint64_t>(VkImage{image.image}),
                         static_cast<std::uint32_t>(native_format(image.description.format))};
    };
    return run([&](Slot& slot) -> Result<> {
      if (has_new_input_) RETURN_IF_FAILED(upload(slot, objects_->input, input_pixels_));
      has_new_input_ = false;
      return record(
          {.vulkan = {slot.commands, describe(objects_->input), describe(objects_->output)}});
    });
  }

  void wait() override { VK(DeviceWaitIdle)(device_.handle); }

  Result<> copy_output(const Readback& copy) override {
    Copy& target = objects_->copies.at(copy.slot);
    if (const std::size_t bytes = row_bytes(copy.size, copy.format) * copy.size.height;
        target.buffer.size < bytes) {
      if (target.submission != nullptr) RETURN_IF_FAILED(wait_for(*target.submission));
      ASSIGN_OR_RETURN(target.buffer, device_.make_buffer(bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT));
    }
    return run([&](Slot& slot) {
      target.submission = &slot;
      record_download(device_, slot.commands, objects_->output, kAttachment, target.buffer.buffer);
      return Result<>();
    });
  }

  Result<> finish_read(const Readback& copy, const RowReader& read) override {
    const Copy& source = objects_->copies.at(copy.slot);
    RETURN_IF_FAILED(wait_for(*source.submission));
    read(static_cast<const std::uint8_t*>(source.buffer.mapped), row_bytes(copy.size, copy.format));
    return {};
  }

 private:
  struct Slot {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    Owned<VkFence> fence;
    Buffer staging;
  };

  struct Copy {
    Buffer buffer;
    const Slot* submission = nullptr;
  };

  struct Objects {
    Owned<VkCommandPool> pool;
    std::array<Slot, kFramesInFlight> slots;
    std::array<Copy, kReadSlots> copies;
    GpuImage input;
    GpuImage output;
  };

  Result<> create_instance(bool debug, bool names_layer) {
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    std::vector<const char*> extensions;
    if (debug)
      extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkInstanceCreateFlags flags = portability_.prepare_instance(get_proc_, extensions);
    const VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1,
                                           &synchronization};
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_0};
    const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    debug ? &features : nullptr,
                                    flags,
                                    &application,
                                    debug && names_layer ? 1U : 0U,
                                    &layer,
                                    static_cast<std::uint32_t>(extensions.size()),
                                    extensions.data()};
    RETURN_IF_FAILED(check(VK(CreateInstance)(&info, nullptr, &instance_),
                           debug ? "start with its validation layer"
                                 : fmt::format("find a driver; {}", kAdvice).c_str()));
    if (!debug) return {};
    const VkDebugUtilsMessengerCreateInfoEXT listener{
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        nullptr,
        0,
        VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
            VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        on_debug_message,
        this};
    return check(VK(CreateDebugUtilsMessengerEXT)(instance_, &listener, nullptr, &messenger_),
                 "listen to its validation layer");
  }

  // Creates the device and its queue, and returns the queue's family index.
  Result<std::uint32_t> create_device(std::uint32_t index) {
    std::vector<VkPhysicalDevice> devices(16);
    auto count = static_cast<std::uint32_t>(devices.size());
    RETURN_IF_FAILED(
        check(VK(EnumeratePhysicalDevices)(instance_, &count, devices.data()), "list its devices"));
    devices.resize(count);
    std::ranges::stable_sort(devices, {}, [&](VkPhysicalDevice device) {
      VkPhysicalDeviceProperties properties;
      VK(GetPhysicalDeviceProperties)(device, &properties);
      return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 0
             : properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU        ? 2
                                                                           : 1;
    });
    if (index > 0 && index >= devices.size()) return no_such_device(index);
    // Only the default may give way to the next device.
    if (index > 0) devices = {devices[index]};
    for (VkPhysicalDevice physical : devices) {
      std::array<VkQueueFamilyProperties, 16> families{};
      count = static_cast<std::uint32_t>(families.size());
      VK(GetPhysicalDeviceQueueFamilyProperties)(physical, &count, families.data());
      const auto graphics = std::ranges::find_if(families, [](const auto& each) {
        return (each.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0;
      });
      if (graphics == families.end()) continue;
      const auto family = static_cast<std::uint32_t>(graphics - families.begin());
      const float priority = 1;
      const VkDeviceQueueCreateInfo queue{
          VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
      // Shaders may use whatever the device has, but need no bounds checks.
      VkPhysicalDeviceFeatures features;
      VK(GetPhysicalDeviceFeatures)(physical, &features);
      features.robustBufferAccess = VK_FALSE;
      VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                              .queueCreateInfoCount = 1,
                              .pQueueCreateInfos = &queue,
                              .pEnabledFeatures = &features};
      portability_.prepare_device(get_proc_, instance_, physical, info);
      VkDevice device = VK_NULL_HANDLE;
      if (VK(CreateDevice)(physical, &info, nullptr, &device) != VK_SUCCESS) continue;
      VK(GetDeviceQueue)(device, family, 0, &queue_);
      handles_.vulkan = {reinterpret_cast<void (*)()>(get_proc_),
                         instance_,
                         physical,
                         device,
                         kFramesInFlight,
                         static_cast<std::uint32_t>(native_format(Format::R8G8B8A8_UNORM))};
      handles_.vulkan_queue = queue_;
      return family;
    }
    return error(Code::GpuError, "Vulkan has no device that can draw; {}", kAdvice);
  }

  VkFormat native_format(Format format) const {
    return is_bgra(format) ? VK_FORMAT_B8G8R8A8_UNORM : to_vulkan(format);
  }

  Result<> resize(GpuImage& image, Size size, Format format, VkImageUsageFlags usage) {
    if (image.description.size == size && image.description.format == format) return {};
    const std::uint32_t largest = device_.properties.limits.maxImageDimension2D;
    if (std::max(size.width, size.height) > largest)
      return error(Code::Limit, "{}x{} passes the device's limit of {} a side", size.width,
                   size.height, largest);
    wait();
    ASSIGN_OR_RETURN(image, device_.make_image(size, native_format(format), 1, usage));
    image.description = {.size = size, .format = format};
    return {};
  }

  Result<> upload(Slot& slot, const GpuImage& image, const std::vector<std::uint8_t>& pixels) {
    if (slot.staging.size != pixels.size()) {
      ASSIGN_OR_RETURN(slot.staging,
                       device_.make_buffer(pixels.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT));
    }
    std::ranges::copy(pixels, static_cast<std::uint8_t*>(slot.staging.mapped));
    record_upload(device_, slot.commands, image, slot.staging.buffer);
    return {};
  }

  Result<> wait_for(const Slot& slot) const {
    return check(VK(WaitForFences)(device_.handle, 1, slot.fence.address(), VK_TRUE, UINT64_MAX),
                 "finish a frame");
  }

  // Submits whatever `record` has recorded, even if it then fails.
  template <class Record>
  Result<> run(const Record& record) {
    Slot& slot = objects_->slots[submissions_++ % kFramesInFlight];
    RETURN_IF_FAILED(wait_for(slot));
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    RETURN_IF_FAILED(check(VK(BeginCommandBuffer)(slot.commands, &begin), "begin a frame"));
    Result<> recorded = record(slot);
    RETURN_IF_FAILED(check(VK(EndCommandBuffer)(slot.commands), "end a frame"));
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &slot.commands};
    VK(ResetFences)(device_.handle, 1, slot.fence.address());
    RETURN_IF_FAILED(check(VK(QueueSubmit)(queue_, 1, &info, slot.fence), "submit a frame"));
    return recorded;
  }

  static VKAPI_ATTR VkBool32 VKAPI_CALL
  on_debug_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                   VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                   const VkDebugUtilsMessengerCallbackDataEXT* data, void* self) {
    auto* gpu = static_cast<VulkanGpu*>(self);
    const std::lock_guard lock(gpu->complaints_mutex_);
    gpu->debug_messages_->emplace_back(data->pMessage);
    return VK_FALSE;
  }

  PFN_vkGetInstanceProcAddr get_proc_ = nullptr;
  Portability portability_;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  Device device_;
  std::unique_ptr<Objects> objects_ = std::make_unique<Objects>();
  std::vector<std::uint8_t> input_pixels_;
  bool has_new_input_ = false;
  std::size_t submissions_ = 0;
  std::mutex complaints_mutex_;
};

}  // namespace

Result<std::unique_ptr<Gpu>> open_vulkan(const GpuOptions& options) {
  auto gpu = std::make_unique<VulkanGpu>(options.bgra);
  RETURN_IF_FAILED(gpu->open(options));
  return std::unique_ptr<Gpu>(std::move(gpu));
}

}  // namespace halation::headless
