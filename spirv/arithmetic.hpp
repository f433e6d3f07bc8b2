// The arithmetic of 32-bit scalars and bools, as a shader does it.
#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Returns the bits of one component of an instruction's result, from that component of each of its
/// operands. An OpExtInst must be one of GLSL's functions.
///
/// It returns nothing wherever GPUs may disagree, so that the driver decides: for an undefined
/// result, an infinity, a NaN or a denormal. It also does for an operation that it does not know.
std::optional<Word> compute(const Instruction& instruction, std::span<const Word> operands);

}  // namespace halation::spirv
