#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

// Returns the length of an array, a vector or a matrix, or nothing for a struct.
std::optional<Word> length_of(const Editor& module, Id composite) {
  const Instruction& type = module.declaration(composite);
  if (type.op == Op::OpTypeArray) return module.constant_value(type[1]);
  if (type.op == Op::OpTypeVector || type.op == Op::OpTypeMatrix) return type[1];
  return std::nullopt;
}

Operand clamped(Builder& builder, Operand index, Id index_type, Id composite) {
  Editor& module = builder.module;
  const std::optional<Word> length = length_of(module, composite);
  const std::optional<Word> known = module.constant_value(index.value);
  const Instruction& integer = module.declaration(index_type);
  if (!length || (known && *known < *length) || integer[0] != 32) return index;

  const Operand first = id(module.scalar_constant(index_type, 0));
  const Operand last = id(module.scalar_constant(index_type, *length - 1));
  const GLSLstd450 clamp = integer[1] != 0 ? GLSLstd450SClamp : GLSLstd450UClamp;
  return builder.call(clamp, index_type, {index, first, last});
}

}  // namespace

void clamp_indices(Editor& module) {
  const std::vector<Id> types = module.result_types();
  rewrite(module, [&](Instruction& instruction, Builder& builder) {
    if (instruction.is_access_chain() || instruction.op == Op::OpVectorExtractDynamic) {
      Id composite = types[instruction[0]];
      if (instruction.is_access_chain()) composite = module.pointee(composite);
      for (Operand& index : std::span(instruction.operands).subspan(1)) {
        const Id part = module.part_type(composite, module.constant_value(index.value).value_or(0));
        index = clamped(builder, index, types[index.value], composite);
        composite = part;
      }
    }
  });
}

}  // namespace halation::targets::rewrites
