// A device that has only a subset of Vulkan, as MoltenVK's has. This imitates the loader's and the
// driver's rules over the real driver.
#include "runtime/vulkan/portability.hpp"

#include <algorithm>
#include <span>

#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

constexpr std::string_view kEnumeration = "VK_KHR_portability_enumeration";
constexpr std::string_view kSubset = "VK_KHR_portability_subset";
constexpr auto kSubsetFeatures = static_cast<VkStructureType>(1000163000);

PFN_vkGetInstanceProcAddr real_loader = nullptr;
VkInstance made_instance = VK_NULL_HANDLE;
#define REAL(instance, name) reinterpret_cast<PFN_vk##name>(real_loader(instance, "vk" #name))

VkResult list(std::vector<std::string_view> names, std::uint32_t* count,
              VkExtensionProperties* out) {
  *count = static_cast<std::uint32_t>(names.size());
  for (std::size_t i = 0; out != nullptr && i < names.size(); ++i)
    names[i].copy(out[i].extensionName, VK_MAX_EXTENSION_NAME_SIZE);
  return VK_SUCCESS;
}

bool enables(const auto& info, std::string_view name) {
  return std::ranges::count(std::span(info.ppEnabledExtensionNames, info.enabledExtensionCount),
                            name) == 1;
}

VKAPI_ATTR VkResult VKAPI_CALL list_instance(const char* /*layer*/, std::uint32_t* count,
                                             VkExtensionProperties* out) {
  return list({kEnumeration, "VK_KHR_get_physical_device_properties2"}, count, out);
}

VKAPI_ATTR VkResult VKAPI_CALL list_device(VkPhysicalDevice /*device*/, const char* /*layer*/,
                                           std::uint32_t* count, VkExtensionProperties* out) {
  return list({kSubset}, count, out);
}

VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice /*device*/,
                                        VkPhysicalDeviceFeatures2* out) {
  auto* subset = static_cast<VkPhysicalDevicePortabilitySubsetFeaturesKHR*>(out->pNext);
  if (subset->sType == kSubsetFeatures) subset->shaderSampleRateInterpolationFunctions = VK_TRUE;
}

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info,
                                               const VkAllocationCallbacks* callbacks,
                                               VkInstance* out) {
  if (!enables(*info, kEnumeration) ||
      info->flags != VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR)
    return VK_ERROR_INCOMPATIBLE_DRIVER;
  const VkInstanceCreateInfo plain{.sType = info->sType,
                                   .pApplicationInfo = info->pApplicationInfo};
  const VkResult result = REAL(nullptr, CreateInstance)(&plain, callbacks, out);
  made_instance = *out;
  return result;
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice device,
                                             const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* callbacks,
                                             VkDevice* out) {
  const auto* subset =
      static_cast<const VkPhysicalDevicePortabilitySubsetFeaturesKHR*>(info->pNext);
  if (!enables(*info, kSubset) || subset == nullptr || subset->triangleFans == VK_TRUE ||
      subset->shaderSampleRateInterpolationFunctions == VK_FALSE)
    return VK_ERROR_FEATURE_NOT_PRESENT;
  VkDeviceCreateInfo plain = *info;
  plain.pNext = nullptr;
  plain.enabledExtensionCount = 0;
  return REAL(made_instance, CreateDevice)(device, &plain, callbacks, out);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load(VkInstance instance, const char* text) {
  const std::string_view name = text;
  const auto ours = [](auto function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
  if (name == "vkEnumerateInstanceExtensionProperties") return ours(list_instance);
  if (name == "vkEnumerateDeviceExtensionProperties") return ours(list_device);
  if (name == "vkGetPhysicalDeviceFeatures2KHR") return ours(get_features);
  if (name == "vkCreateInstance") return ours(create_instance);
  return name == "vkCreateDevice" ? ours(create_device) : real_loader(instance, text);
}

TEST_CASE("A portability-subset device is found, and draws", "[chains]") {
  TestStage stage(Host::Vulkan);
  real_loader = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      stage.gpu->handles().vulkan.get_instance_proc_addr);
  stage.gpu = must(
      headless::Gpu::open(headless::Api::Vulkan, {.vulkan_loader = reinterpret_cast<void*>(load)}));
  stage.set_output({4, 4});
  CHECK(stage.render({{}, {}}, "", gradient({4, 4})) == gradient({4, 4}));
}

}  // namespace
}  // namespace halation::test
