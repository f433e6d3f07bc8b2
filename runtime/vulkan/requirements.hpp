#pragma once

#include "runtime/vulkan/device.hpp"

namespace halation::vulkan {

/// A driver need not check a shader against its limits and features, and may crash on one that
/// passes them. This names the first that `program` does not meet.
Result<> check_requirements(const Device& device, const CompiledProgram<AnyTarget>& program);

}  // namespace halation::vulkan
