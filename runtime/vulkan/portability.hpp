// What a host must do to use a device that has only a subset of Vulkan, as MoltenVK does.
#pragma once

#include "runtime/vulkan/device.hpp"

// This header needs vulkan_core.h before it.
#include <vulkan/vulkan_beta.h>

namespace halation::headless {

class Portability {
 public:
  /// Adds the extensions that let an instance list such devices, and returns the instance's flags.
  VkInstanceCreateFlags prepare_instance(PFN_vkGetInstanceProcAddr get_proc,
                                         std::vector<const char*>& extensions);

  /// If the device is one, turns on its extension and all of the features that it does have.
  /// `info` then points into this object.
  void prepare_device(PFN_vkGetInstanceProcAddr get_proc, VkInstance instance,
                      VkPhysicalDevice physical, VkDeviceCreateInfo& info);

 private:
  bool can_ask_features_ = false;
  VkPhysicalDevicePortabilitySubsetFeaturesKHR features_{};
};

}  // namespace halation::headless
