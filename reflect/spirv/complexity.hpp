#pragma once

#include "reflect/spirv/editor.hpp"

namespace halation::spirv {

/// SPIRV-Cross and drivers recurse over branches and calls, and walk a function once for each way
/// of reaching it. Refuses a module that would take them past the limits.
/// Returns the count of instructions with every call expanded.
Result<std::size_t> check_complexity(const Editor& module);

}  // namespace halation::spirv
