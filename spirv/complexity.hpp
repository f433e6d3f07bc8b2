#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// SPIRV-Cross and drivers recurse over branches and calls, walk a function once for each way of
/// reaching it, and spell out every part of a value. Refuses a module that would take them past the
/// limits. Returns the count of instructions with every call expanded.
Result<std::size_t> check_complexity(const Editor& module);

Diagnostic too_many_parts();

}  // namespace halation::spirv
