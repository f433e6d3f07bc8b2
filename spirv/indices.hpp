// An index past the end of an array, a matrix or a vector is undefined when a shader runs, but an
// error when a compiler of GLSL or HLSL can see it.
#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Returns, for each id, the length of the shortest array, matrix or vector that the id indexes. It
/// is 0 for an id that is not an index.
std::vector<Word> indexed_lengths(const Editor& module);

/// Clamps every index that may be out of range.
void clamp_indices(Editor& module);

/// Clamps only those that are worked out from constants alone.
void clamp_constant_indices(Editor& module);

}  // namespace halation::spirv
