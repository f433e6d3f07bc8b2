#include "tests/support/faulty_vulkan.hpp"

#include <bit>
#include <cstring>
#include <list>
#include <mutex>

#include "runtime/vulkan/device.hpp"

namespace halation::test {
namespace {

FaultyVulkan* faults = nullptr;
PFN_vkGetInstanceProcAddr real_instance_loader = nullptr;
PFN_vkGetDeviceProcAddr real_device_loader = nullptr;

struct LiveObject {
  VkDevice device;
  std::string destroyer;
  std::uint64_t handle;
};

std::mutex live_mutex;
std::list<LiveObject> live_objects;  // The newest comes first.

// A function that creates has the handle as its last argument, and one that destroys as its second.
template <class Device, class Second, class... Rest>
void track(std::string_view name, Device device, Second second, Rest... rest) {
  const std::lock_guard lock(live_mutex);
  if constexpr (sizeof second == sizeof(std::uint64_t)) {
    std::erase_if(live_objects, [&](const LiveObject& each) {
      return each.destroyer == name && each.handle == std::bit_cast<std::uint64_t>(second);
    });
  }
  const auto last = std::get<sizeof...(Rest)>(std::tuple(second, rest...));
  if constexpr (std::is_same_v<Device, VkDevice> && std::is_pointer_v<decltype(last)>) {
    if (!name.starts_with("vkCreate") && name != "vkAllocateMemory") return;
    const std::string destroyer = name == "vkAllocateMemory" ? "vkFreeMemory"
                                  : name.ends_with("Pipelines")
                                      ? "vkDestroyPipeline"
                                      : "vkDestroy" + std::string(name.substr(8));
    std::uint64_t handle = 0;
    std::memcpy(&handle, static_cast<const void*>(last), sizeof handle);
    live_objects.push_front({device, destroyer, handle});
  }
}

// `Tag` tells apart functions of one type.
template <class Tag, class Function>
struct Wrapper;

template <class Tag, class Return, class... Arguments>
struct Wrapper<Tag, Return(VKAPI_PTR*)(Arguments...)> {
  static inline Return(VKAPI_PTR* real)(Arguments...) = nullptr;
  static inline int objects_made = 0;
  static inline std::string own_name;
  static constexpr bool kAllocates = std::is_same_v<decltype(real), PFN_vkAllocateMemory>;

  static VKAPI_ATTR Return VKAPI_CALL call(Arguments... arguments) {
    ++faults->calls;
    if constexpr (std::is_same_v<Return, VkResult>) {
      if (faults->calls_before_fault-- == 0 || (kAllocates && faults->allocations_left-- <= 0))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    faults->objects += objects_made;
    if constexpr (std::is_same_v<Return, VkResult>) {
      const VkResult result = real(arguments...);
      if (result == VK_SUCCESS && objects_made > 0) track(own_name, arguments...);
      return result;
    } else {
      if constexpr (sizeof...(arguments) > 1) {
        if (objects_made < 0) track(own_name, arguments...);
      }
      return real(arguments...);
    }
  }

  static PFN_vkVoidFunction around(PFN_vkVoidFunction function, std::string_view name) {
    // A chain may look its functions up while another chain's threads call them.
    if (real == reinterpret_cast<decltype(real)>(function))
      return reinterpret_cast<PFN_vkVoidFunction>(call);
    real = reinterpret_cast<decltype(real)>(function);
    own_name = name;
    if (name.starts_with("vkCreate") || name == "vkAllocateMemory") objects_made = 1;
    if (name.starts_with("vkDestroy") || name == "vkFreeMemory") objects_made = -1;
    return reinterpret_cast<PFN_vkVoidFunction>(call);
  }
};

// A pipeline is built on the thread that opens its cache.
thread_local std::size_t open_cache_bytes = 0;

// Mesa's software driver keeps nothing in its pipeline cache, so these three stand in for one that
// does.
VKAPI_ATTR VkResult VKAPI_CALL create_cache(VkDevice device, const VkPipelineCacheCreateInfo* info,
                                            const VkAllocationCallbacks* callbacks,
                                            VkPipelineCache* cache) {
  // Some Android drivers crash on a pointer to no data.
  if (info->initialDataSize == 0 ? info->pInitialData != nullptr : faults->refuses_cache_data)
    return VK_ERROR_INITIALIZATION_FAILED;
  faults->cache_bytes += open_cache_bytes = info->initialDataSize;
  const VkPipelineCacheCreateInfo empty{.sType = info->sType};
  return reinterpret_cast<PFN_vkCreatePipelineCache>(
      real_device_loader(device, "vkCreatePipelineCache"))(device, &empty, callbacks, cache);
}

VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice device, VkPipelineCache cache,
                                                std::uint32_t count,
                                                const VkGraphicsPipelineCreateInfo* infos,
                                                const VkAllocationCallbacks* callbacks,
                                                VkPipeline* pipelines) {
  if (faults->pipelines_to_refuse-- > 0) {
    --faults->objects;  // The wrapper has counted it already.
    return VK_INCOMPLETE;
  }
  faults->cache_bytes += count;
  open_cache_bytes += count;
  return reinterpret_cast<PFN_vkCreateGraphicsPipelines>(real_device_loader(
      device, "vkCreateGraphicsPipelines"))(device, cache, count, infos, callbacks, pipelines);
}

VKAPI_ATTR VkResult VKAPI_CALL read_cache(VkDevice /*device*/, VkPipelineCache /*cache*/,
                                          std::size_t* size, void* data) {
  *size = open_cache_bytes;
  if (data != nullptr) std::memset(data, 0, *size);
  return VK_SUCCESS;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_loader(VkDevice device, const char* text) {
  const std::string_view name = text;
  PFN_vkVoidFunction function = real_device_loader(device, text);
  if (name == "vkCreatePipelineCache")
    function = reinterpret_cast<PFN_vkVoidFunction>(create_cache);
  if (name == "vkCreateGraphicsPipelines")
    function = reinterpret_cast<PFN_vkVoidFunction>(create_pipelines);
  if (name == "vkGetPipelineCacheData") return reinterpret_cast<PFN_vkVoidFunction>(read_cache);
#define HALATION_WRAP(each) \
  if (name == "vk" #each) return Wrapper<struct Tag##each, PFN_vk##each>::around(function, name);
  HALATION_VULKAN_DEVICE_FUNCTIONS(HALATION_WRAP)
#undef HALATION_WRAP
  return function;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_loader(VkInstance instance, const char* name) {
  if (std::strcmp(name, "vkGetDeviceProcAddr") != 0) return real_instance_loader(instance, name);
  const auto found =
      reinterpret_cast<PFN_vkGetDeviceProcAddr>(real_instance_loader(instance, name));
  if (real_device_loader != found) real_device_loader = found;
  return reinterpret_cast<PFN_vkVoidFunction>(device_loader);
}

}  // namespace

void FaultyVulkan::destroy_leftovers() {
  // Every such function takes a device, a 64-bit handle and callbacks.
  for (const LiveObject& each : std::exchange(live_objects, {})) {
    reinterpret_cast<PFN_vkDestroyImage>(real_device_loader(each.device, each.destroyer.c_str()))(
        each.device, std::bit_cast<VkImage>(each.handle), nullptr);
  }
  faults->objects = 0;
}

FaultyVulkan::FaultyVulkan(const VulkanDevice& real) : device(real) {
  live_objects.clear();
  faults = this;
  real_instance_loader = reinterpret_cast<PFN_vkGetInstanceProcAddr>(real.get_instance_proc_addr);
  device.get_instance_proc_addr = reinterpret_cast<void (*)()>(instance_loader);
}

}  // namespace halation::test
