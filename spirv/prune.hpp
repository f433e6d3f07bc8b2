#pragma once

#include <functional>

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Removes all that a module's constants make needless: values that are known, branches that are
/// never taken, and code that then changes no output. The remaining arithmetic stays as written,
/// and no function is inlined. The module must be glslang's, and the time is linear in its size.
/// Once `is_cancelled` returns true, it stops, and the module is of no use.
void prune(Editor& module, const std::function<bool()>& is_cancelled);

}  // namespace halation::spirv
