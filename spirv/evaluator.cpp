#include "spirv/evaluator.hpp"

#include <algorithm>
#include <array>

#include "spirv/arithmetic.hpp"

namespace halation::spirv {
namespace {

constexpr Word kWidestVector = 4;

}  // namespace

Evaluator::Evaluator(const Editor& module)
    : module_(module),
      standard_library_(module.standard_library()),
      types_(module.result_types()),
      values_(module.bound()),
      widths_(module.bound()) {
  for (const auto& [result, global] : module.globals()) {
    const Instruction& scalar =
        global.op == Op::OpTypeVector ? module.declaration(global[0]) : global;
    const bool is_number = scalar.op == Op::OpTypeInt || scalar.op == Op::OpTypeFloat;
    if (scalar.op == Op::OpTypeBool || (is_number && scalar[0] == 32))
      widths_[result] = static_cast<std::uint8_t>(std::min(module.width_of(result), kWidestVector));
  }
  for (const auto& global : module.globals()) constant(global.first);
}

Value Evaluator::constant(Id id) {
  Value& value = values_[id];
  if (value != Value::Unknown) return value;
  const Instruction& declared = module_.declaration(id);
  if (declared.op == Op::OpConstantTrue) value = known.scalar(1);
  if (declared.op == Op::OpConstantFalse) value = known.scalar(0);
  if (declared.op == Op::OpConstant && widths_[declared.type] == 1)
    value = known.scalar(declared[0]);
  if (declared.op == Op::OpConstantComposite) {
    std::vector<Value> parts;
    for (const Operand part : declared.operands) parts.push_back(constant(part.value));
    value = known.composite(parts);
  }
  return value;
}

Value Evaluator::evaluate(const Instruction& instruction) {
  const auto operand = [&](std::size_t i) { return values_[instruction[i]]; };
  const std::span operands(instruction.operands);
  switch (instruction.op) {
    case Op::OpCopyObject: return operand(0);
    case Op::OpCompositeConstruct: return construct(instruction);
    case Op::OpCompositeExtract: {
      Value part = operand(0);
      for (const Operand index : operands.subspan(1)) part = known.part(part, index.value);
      return part;
    }
    case Op::OpCompositeInsert:
      return known.insert(operand(1), path_of(operands.subspan(2)), operand(0));
    case Op::OpVectorExtractDynamic:
      return known.part(operand(0), known.bits(operand(1)).value_or(kWidestVector));
    case Op::OpVectorShuffle: return shuffle(instruction);
    case Op::OpAny:
    case Op::OpAll: return reduce(instruction);
    case Op::OpExtInst:
      return instruction[0] == standard_library_ ? componentwise(instruction) : Value::Unknown;
    default: return componentwise(instruction);
  }
}

Value Evaluator::path_of(std::span<const Operand> literals) {
  std::vector<Value> indices;
  for (const Operand index : literals) indices.push_back(known.scalar(index.value));
  return known.composite(indices);
}

Value Evaluator::construct(const Instruction& instruction) {
  const bool is_vector = module_.declaration(instruction.type).op == Op::OpTypeVector;
  std::vector<Value> parts;
  for (const Operand operand : instruction.operands) {
    const Value value = values_[operand.value];
    const Word width = is_vector ? widths_[types_[operand.value]] : 1;
    for (Word i = 0; i < width; ++i) parts.push_back(width == 1 ? value : known.part(value, i));
  }
  return known.composite(parts);
}

Value Evaluator::shuffle(const Instruction& instruction) {
  const Word first_width = widths_[types_[instruction[0]]];
  std::vector<Value> parts;
  for (const Operand index : std::span(instruction.operands).subspan(2)) {
    parts.push_back(index.value < first_width
                        ? known.part(values_[instruction[0]], index.value)
                        : known.part(values_[instruction[1]], index.value - first_width));
  }
  return known.composite(parts);
}

Value Evaluator::reduce(const Instruction& instruction) {
  const Word decisive = instruction.op == Op::OpAny ? 1 : 0;
  bool is_known = true;
  for (Word i = 0; i < widths_[types_[instruction[0]]]; ++i) {
    const std::optional<Word> bits = known.bits(known.part(values_[instruction[0]], i));
    if (bits == decisive) return known.scalar(decisive);
    is_known &= bits.has_value();
  }
  return is_known ? known.scalar(1 - decisive) : Value::Unknown;
}

Value Evaluator::componentwise(const Instruction& instruction) {
  const Word width = widths_[instruction.type];
  if (width == 1) return component(instruction, 0);
  std::array<Value, kWidestVector> parts{};
  for (Word i = 0; i < width; ++i) parts[i] = component(instruction, i);
  return known.composite(std::span(parts).first(width));
}

Value Evaluator::component(const Instruction& instruction, Word index) {
  const auto operands =
      std::span(instruction.operands).subspan(instruction.op == Op::OpExtInst ? 2 : 0);
  std::array<Value, 3> values{};
  if (operands.empty() || operands.size() > values.size()) return Value::Unknown;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].is_id) return Value::Unknown;
    const Value whole = values_[operands[i].value];
    values[i] = known.size(whole) == 0 ? whole : known.part(whole, index);
  }

  // These are known as soon as one operand decides them.
  const std::optional<Word> first = known.bits(values[0]);
  if (instruction.op == Op::OpSelect)
    return first ? values[*first != 0 ? 1 : 2] : known.meet(values[1], values[2]);
  if (instruction.op == Op::OpLogicalAnd || instruction.op == Op::OpLogicalOr) {
    const Word decisive = instruction.op == Op::OpLogicalOr ? 1 : 0;
    if (first == decisive || known.bits(values[1]) == decisive) return known.scalar(decisive);
  }

  std::array<Word, 3> bits{};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::optional<Word> each = known.bits(values[i]);
    if (!each) return Value::Unknown;
    bits[i] = *each;
  }
  const std::optional<Word> result = compute(instruction, std::span(bits).first(operands.size()));
  return result ? known.scalar(*result) : Value::Unknown;
}

}  // namespace halation::spirv
