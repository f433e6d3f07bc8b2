// The arithmetic of 32-bit scalars and bools, as a shader does it.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include "spirv/editor.hpp"

namespace halation::spirv {

/// An operator, or one of GLSL's functions.
struct Operation {
  Operation(Op opcode) : op(opcode) {}
  Operation(GLSLstd450 name) : op(Op::OpExtInst), function(name) {}

  Op op;
  Word function = GLSLstd450Bad;
};

inline bool is_float_comparison(Op op) {
  return op >= Op::OpFOrdEqual && op <= Op::OpFUnordGreaterThanEqual;
}

/// Returns the bits of one component of a result, from that component of each operand.
///
/// It returns nothing wherever GPUs may disagree, so that the GPU decides: for an undefined result,
/// an infinity, a NaN or a denormal. It also does for an operation that it does not know.
std::optional<Word> compute(Operation operation, std::span<const Word> operands);

}  // namespace halation::spirv
