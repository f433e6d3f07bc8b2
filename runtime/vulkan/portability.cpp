#include "runtime/vulkan/portability.hpp"

#include <algorithm>

#define VK_FUNCTION(instance, name) reinterpret_cast<PFN_vk##name>(get_proc(instance, "vk" #name))

namespace halation::headless {
namespace {

// Vulkan's headers hide these among their provisional names.
constexpr const char* kSubset = "VK_KHR_portability_subset";
constexpr auto kSubsetFeatures = static_cast<VkStructureType>(1000163000);

bool has_extension(const auto& enumerate, std::string_view name) {
  std::uint32_t count = 0;
  enumerate(&count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  enumerate(&count, extensions.data());
  return std::ranges::any_of(extensions,
                             [&](const auto& each) { return name == each.extensionName; });
}

}  // namespace

VkInstanceCreateFlags Portability::prepare_instance(PFN_vkGetInstanceProcAddr get_proc,
                                                    std::vector<const char*>& extensions) {
  const auto add = [&](const char* name) {
    const auto enumerate = [&](std::uint32_t* count, VkExtensionProperties* list) {
      VK_FUNCTION(nullptr, EnumerateInstanceExtensionProperties)(nullptr, count, list);
    };
    if (!has_extension(enumerate, name)) return false;
    extensions.push_back(name);
    return true;
  };
  can_ask_features_ = add(VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
  if (!add(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) return 0;
  return VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
}

void Portability::prepare_device(PFN_vkGetInstanceProcAddr get_proc, VkInstance instance,
                                 VkPhysicalDevice physical, VkDeviceCreateInfo& info) {
  const auto enumerate = [&](std::uint32_t* count, VkExtensionProperties* list) {
    VK_FUNCTION(instance, EnumerateDeviceExtensionProperties)(physical, nullptr, count, list);
  };
  if (!can_ask_features_ || !has_extension(enumerate, kSubset)) return;
  features_ = {.sType = kSubsetFeatures};
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features_};
  VK_FUNCTION(instance, GetPhysicalDeviceFeatures2KHR)(physical, &all);
  info.pNext = &features_;
  info.enabledExtensionCount = 1;
  info.ppEnabledExtensionNames = &kSubset;
}

}  // namespace halation::headless
