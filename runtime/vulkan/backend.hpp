#pragma once

#include "loader/services.hpp"
#include "runtime/backend.hpp"

namespace halation::runtime::vulkan {

/// Returns a backend that records into the host's command buffers.
Result<std::unique_ptr<Backend>> create_backend(const loader::Services& services,
                                                const VulkanDevice& device);

}  // namespace halation::runtime::vulkan
