#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Removes computations whose results go nowhere, or only into variables that nothing reads.
/// Branches and calls stay. Returns, for each id, whether the code that is left uses it.
std::vector<bool> remove_dead_code(Editor& module);

}  // namespace halation::spirv
