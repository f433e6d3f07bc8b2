// Replaces validator.cpp when HALATION_SPIRV_TOOLS=OFF.
#include "spirv/validator.hpp"

namespace halation::spirv {

std::optional<std::string> find_violation(std::span<const Word> /*words*/) { return std::nullopt; }

}  // namespace halation::spirv
