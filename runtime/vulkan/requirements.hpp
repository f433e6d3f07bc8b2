#pragma once

#include "runtime/vulkan/device.hpp"

namespace halation::runtime::vulkan {

/// Fails with the first of the device's limits and features that `program` does not fit. A driver
/// need not check these itself, and may crash on a shader that exceeds them.
Result<> check_requirements(const Device& device, const CompiledProgram<AnyTarget>& program);

}  // namespace halation::runtime::vulkan
