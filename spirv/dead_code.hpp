#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Removes computations whose results are unused, or are stored only in variables that nothing
/// reads. Branches and calls stay. Returns, for each id, whether the remaining code uses it.
std::vector<bool> remove_dead_code(Editor& module);

/// Also removes the branches, loops, calls and parameters on which no output depends.
void remove_dead_control_flow(Editor& module);

}  // namespace halation::spirv
