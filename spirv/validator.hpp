// SPIRV-Tools' validator. A build without SPIRV-Tools links validator_absent.cpp.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "halation/spirv.hpp"

namespace halation::spirv {

/// Returns the first rule of Vulkan 1.0 that a module breaks, or nothing if it breaks none.
std::optional<std::string> find_violation(std::span<const Word> words);

}  // namespace halation::spirv
