#pragma once

#include "halation/chain.hpp"
#include "runtime/device/backend.hpp"

namespace halation::runtime::vulkan {

/// Returns a backend that records into the host's command buffers.
NewBackend create_backend(const VulkanDevice& device);

}  // namespace halation::runtime::vulkan
