#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Folds branches on constants, removes the blocks and functions that then cannot run, and joins
/// blocks that always run in turn. Afterwards only a loop's back edge branches to an earlier block.
void remove_dead_branches(Editor& module);

}  // namespace halation::spirv
