#include <bit>
#include <cmath>

#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

// Returns the instruction that takes the place of `call`.
Instruction by_logarithm(Builder& builder, const Instruction& call) {
  const auto apply = [&](Op op, Operand a, Operand b) {
    return builder.emit(op, call.type, {a, b});
  };
  const auto function = [&](GLSLstd450 name, Operand a) {
    return builder.call(name, call.type, {a});
  };
  const auto product = [&](Operand a, Operand b) {
    return Instruction{Op::OpFMul, call.type, call.result, {a, b}};
  };
  const auto constant = [&](float value) {
    return id(builder.module.splat(call.type, builder.module.float_constant(value)));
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
  const Id library = module.standard_library();
  rewrite(module, [&](Instruction& call, Builder& builder) {
    if (call.op == Op::OpExtInst && call[0] == library && call[1] >= GLSLstd450Asinh &&
        call[1] <= GLSLstd450Atanh)
      call = by_logarithm(builder, call);
  });
}

void guard_integer_divisors(Editor& module) {
  const std::set<Op> divisions{Op::OpSDiv, Op::OpUDiv, Op::OpSMod, Op::OpUMod, Op::OpSRem};
  rewrite(module, [&](Instruction& division, Builder& builder) {
    if (!divisions.contains(division.op) || module.constant_value(division[1]).value_or(0) != 0)
      return;
    const Word width = module.width_of(division.type);
    const Id scalar = width > 1 ? module.part_type(division.type, 0) : division.type;
    if (module.declaration(scalar)[0] != 32) return;
    const auto constant = [&](Word value) {
      return id(module.splat(division.type, module.scalar_constant(scalar, value)));
    };
    Operand& divisor = division.operands[1];
    const Operand is_zero = builder.emit(
        Op::OpIEqual, module.vector_type(module.bool_type(), width), {divisor, constant(0)});
    divisor = builder.emit(Op::OpSelect, division.type, {is_zero, constant(1), divisor});
  });
}

void fma_to_arithmetic(Editor& module) {
  const Id library = module.standard_library();
  rewrite(module, [&](Instruction& call, Builder& builder) {
    if (call.op != Op::OpExtInst || call[0] != library || call[1] != GLSLstd450Fma) return;
    const Operand product =
        builder.emit(Op::OpFMul, call.type, {call.operands[2], call.operands[3]});
    call = {Op::OpFAdd, call.type, call.result, {product, call.operands[4]}};
  });
}

void fold_float_bits(Editor& module) {
  std::map<Id, Id> literals;
  for (const Instruction& each : module.code) {
    if (each.op != Op::OpBitcast || each.type != module.float_type()) continue;
    const Instruction* bits = module.global(each[0]);
    // A literal would not keep the bits of a NaN, an infinity or a denormal.
    if (bits != nullptr && bits->op == Op::OpConstant &&
        std::isnormal(std::bit_cast<float>((*bits)[0])))
      literals[each.result] = module.scalar_constant(each.type, (*bits)[0]);
  }
  if (literals.empty()) return;
  std::erase_if(module.code,
                [&](const Instruction& each) { return literals.contains(each.result); });
  for (Instruction& each : module.code) {
    for (Operand& operand : each.operands) {
      if (operand.is_id && literals.contains(operand.value))
        operand.value = literals[operand.value];
    }
  }
}

}  // namespace halation::targets::rewrites
