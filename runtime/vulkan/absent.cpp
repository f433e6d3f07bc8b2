// Stands in for the backend in a build without Vulkan.
#include "runtime/vulkan/backend.hpp"

namespace halation::runtime::vulkan {

NewBackend create_backend(const VulkanDevice& /*device*/) {
  return error(Code::Unsupported, "this build of Halation has no Vulkan backend");
}

}  // namespace halation::runtime::vulkan
