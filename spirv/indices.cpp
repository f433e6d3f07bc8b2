#include "spirv/indices.hpp"

#include <algorithm>

#include "spirv/builder.hpp"

namespace halation::spirv {
namespace {

// Returns the length of an array, a vector or a matrix, or nothing for a struct.
std::optional<Word> length_of(const Editor& module, Id composite) {
  const Instruction& type = module.declaration(composite);
  if (type.op == Op::OpTypeArray) return module.constant_value(type[1]);
  if (type.op == Op::OpTypeVector || type.op == Op::OpTypeMatrix) return type[1];
  return std::nullopt;
}

// Calls `visit` with each of an instruction's indices into an array, a vector or a matrix, and with
// the length of that.
void for_each_index(const Editor& module, const std::vector<Id>& types, auto& instruction,
                    const auto& visit) {
  if (!instruction.is_access_chain() && instruction.op != Op::OpVectorExtractDynamic) return;
  Id composite = types[instruction[0]];
  if (instruction.is_access_chain()) composite = module.pointee(composite);
  for (auto& index : std::span(instruction.operands).subspan(1)) {
    const Id part = module.part_type(composite, module.constant_value(index.value).value_or(0));
    if (const std::optional<Word> length = length_of(module, composite)) visit(index, *length);
    composite = part;
  }
}

Operand clamped(Builder& builder, Operand index, Id index_type, Word length) {
  Editor& module = builder.module;
  const std::optional<Word> known = module.constant_value(index.value);
  const Instruction& integer = module.declaration(index_type);
  if ((known && *known < length) || integer[0] != 32) return index;

  const Operand first = id(module.scalar_constant(index_type, 0));
  const Operand last = id(module.scalar_constant(index_type, length - 1));
  const GLSLstd450 clamp = integer[1] != 0 ? GLSLstd450SClamp : GLSLstd450UClamp;
  return builder.call(clamp, index_type, {index, first, last});
}

void clamp_where(Editor& module, const std::vector<bool>& is_chosen) {
  const std::vector<Id> types = module.result_types();
  rewrite(module, [&](Instruction& instruction, Builder& builder) {
    for_each_index(module, types, instruction, [&](Operand& index, Word length) {
      if (is_chosen[index.value]) index = clamped(builder, index, types[index.value], length);
    });
  });
}

}  // namespace

std::vector<Word> indexed_lengths(const Editor& module) {
  const std::vector<Id> types = module.result_types();
  std::vector<Word> lengths(module.bound());
  for (const Instruction& each : module.code) {
    for_each_index(module, types, each, [&](Operand index, Word length) {
      Word& shortest = lengths[index.value];
      if (shortest == 0 || length < shortest) shortest = length;
    });
  }
  return lengths;
}

void clamp_indices(Editor& module) { clamp_where(module, std::vector(module.bound(), true)); }

void clamp_constant_indices(Editor& module) {
  std::vector<bool> is_constant(module.bound());
  is_constant[module.standard_library()] = true;
  for (const auto& [result, global] : module.globals())
    is_constant[result] = global.op != Op::OpVariable;
  for (const Instruction& each : module.code) {
    is_constant[each.result] = each.type != 0 && each.op != Op::OpVariable &&
                               each.op != Op::OpFunction && each.op != Op::OpFunctionParameter &&
                               std::ranges::all_of(each.operands, [&](Operand operand) {
                                 return !operand.is_id || is_constant[operand.value];
                               });
  }
  clamp_where(module, is_constant);
}

}  // namespace halation::spirv
