#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Fails if the module exceeds the limits on complexity. The limits exist because SPIRV-Cross and
/// drivers recurse over branches and calls, walk a function once for each way of reaching it, and
/// expand every part of a value.
Result<> check_complexity(const Editor& module);

/// Returns each function's count of instructions once its calls are expanded. It is empty for a
/// module that exceeds the limits.
std::map<Id, std::size_t> inlined_sizes(const Editor& module);

Diagnostic too_many_parts();

}  // namespace halation::spirv
