#include <spirv/unified1/GLSL.std.450.h>

#include "targets/rewrites/rewrites.hpp"

namespace halation::rewrites {
namespace {

using namespace spirv;

// The instruction that takes the place of `call`, after what it needs has gone into `code`.
Instruction by_logarithm(Editor& module, std::vector<Instruction>& code, const Instruction& call) {
  const auto apply = [&](Op op, Operand a, Operand b) {
    return id(module.emit(code, op, call.type, {a, b}));
  };
  const auto function = [&](GLSLstd450 name, Operand a) {
    return id(module.emit(code, Op::OpExtInst, call.type, {call.operands[0], literal(name), a}));
  };
  const auto product = [&](Operand a, Operand b) {
    return Instruction{Op::OpFMul, call.type, call.result, {a, b}};
  };
  const auto constant = [&](float value) {
    const Instruction& type = *module.global(call.type);
    const Operand scalar = id(module.float_constant(value));
    if (type.op != Op::OpTypeVector) return scalar;
    return id(
        module.declare({Op::OpConstantComposite, call.type, 0, std::vector(type[1], scalar)}));
  };
  const Operand x = call.operands[2];
  const Operand one = constant(1);
  if (call[1] == GLSLstd450Atanh) {
    const Operand above = apply(Op::OpFAdd, one, x);
    return product(constant(0.5F),
                   function(GLSLstd450Log, apply(Op::OpFDiv, above, apply(Op::OpFSub, one, x))));
  }
  const Op step = call[1] == GLSLstd450Asinh ? Op::OpFAdd : Op::OpFSub;
  const Operand root = function(GLSLstd450Sqrt, apply(step, apply(Op::OpFMul, x, x), one));
  const Operand logarithm =
      function(GLSLstd450Log, apply(Op::OpFAdd, function(GLSLstd450FAbs, x), root));
  return product(function(GLSLstd450FSign, x), logarithm);
}

}  // namespace

void inverse_hyperbolics_to_logarithms(Editor& module) {
  std::vector<Instruction> code;
  for (Instruction& instruction : module.code) {
    if (instruction.op == Op::OpExtInst && instruction[1] >= GLSLstd450Asinh &&
        instruction[1] <= GLSLstd450Atanh)
      instruction = by_logarithm(module, code, instruction);
    code.push_back(std::move(instruction));
  }
  module.code = std::move(code);
}

}  // namespace halation::rewrites
