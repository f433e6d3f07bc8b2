#include "spirv/evaluator.hpp"

#include <algorithm>
#include <array>

namespace halation::spirv {

Evaluator::Evaluator(const Editor& module, KnownValues& known)
    : is_hazard(module.bound()),
      module_(module),
      known_(known),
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
  if (declared.op == Op::OpConstantTrue) value = known_.scalar(1);
  if (declared.op == Op::OpConstantFalse) value = known_.scalar(0);
  if (declared.op == Op::OpConstant && widths_[declared.type] == 1)
    value = known_.scalar(declared[0]);
  if (declared.op == Op::OpConstantComposite) {
    std::vector<Value> parts;
    for (const Operand part : declared.operands) parts.push_back(constant(part.value));
    value = known_.composite(parts);
  }
  return value;
}

Value Evaluator::varying(Id type, Estimate each) {
  if (widths_[type] == 1) return known_.scalar(each);
  std::array<Value, kWidestVector> parts{};
  for (Word i = 0; i < widths_[type]; ++i) {
    each.symbol = combine_symbols(each.symbol, 1);
    parts[i] = known_.scalar(each);
  }
  return known_.composite(std::span(parts).first(widths_[type]));
}

Value Evaluator::evaluate(const Instruction& instruction) {
  const auto operand = [&](std::size_t i) { return values_[instruction[i]]; };
  const std::span operands(instruction.operands);
  switch (instruction.op) {
    case Op::OpCopyObject: return operand(0);
    case Op::OpCompositeConstruct: return construct(instruction);
    case Op::OpCompositeExtract: {
      Value part = operand(0);
      for (const Operand index : operands.subspan(1)) part = known_.part(part, index.value);
      return part;
    }
    case Op::OpCompositeInsert:
      return known_.insert(operand(1), path_of(operands.subspan(2)), operand(0));
    case Op::OpVectorExtractDynamic:
      return known_.bits(operand(1)) ? known_.part(operand(0), *known_.bits(operand(1)))
                                     : known_.scalar(known_.estimate(operand(0)));
    case Op::OpVectorShuffle: return shuffle(instruction);
    case Op::OpAny:
    case Op::OpAll: return reduce(instruction);
    case Op::OpExtInst:
      if (instruction[0] != standard_library_) return Value::Unknown;
      return calculate(instruction, static_cast<GLSLstd450>(instruction[1]), operands.subspan(2));
    case Op::OpImageQuerySizeLod:
    case Op::OpImageQuerySize:
      return varying(instruction.type, {.low = 1, .symbol = instruction.result});
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSampleExplicitLod:
    case Op::OpImageSampleProjImplicitLod:
    case Op::OpImageSampleProjExplicitLod:
      // A filter takes its weights from the coordinates, and so passes their NaN on.
      return varying(instruction.type, {.low = 0,
                                        .high = 1,
                                        .symbol = instruction.result,
                                        .may_be_nan = !known_.estimate(operand(1)).is_finite()});
    default:
      if ((instruction.op >= Op::OpConvertFToU && instruction.op <= Op::OpFwidthCoarse) ||
          instruction.op == Op::OpTranspose)
        return calculate(instruction, instruction.op, operands);
      // What is left fetches or gathers texels, and is taken to give an ordinary colour.
      return varying(instruction.type, {.low = 0, .high = 1, .symbol = instruction.result});
  }
}

Value Evaluator::path_of(std::span<const Operand> literals) {
  std::vector<Value> indices;
  for (const Operand index : literals) indices.push_back(known_.scalar(index.value));
  return known_.composite(indices);
}

Value Evaluator::construct(const Instruction& instruction) {
  const bool is_vector = module_.declaration(instruction.type).op == Op::OpTypeVector;
  std::vector<Value> parts;
  for (const Operand operand : instruction.operands) {
    const Value value = values_[operand.value];
    const Word width = is_vector ? widths_[types_[operand.value]] : 1;
    for (Word i = 0; i < width; ++i) parts.push_back(width == 1 ? value : known_.part(value, i));
  }
  return known_.composite(parts);
}

Value Evaluator::shuffle(const Instruction& instruction) {
  const Word first_width = widths_[types_[instruction[0]]];
  std::vector<Value> parts;
  for (const Operand index : std::span(instruction.operands).subspan(2)) {
    parts.push_back(index.value < first_width
                        ? known_.part(values_[instruction[0]], index.value)
                        : known_.part(values_[instruction[1]], index.value - first_width));
  }
  return known_.composite(parts);
}

Value Evaluator::reduce(const Instruction& instruction) {
  const Word decisive = instruction.op == Op::OpAny ? 1 : 0;
  bool is_known = true;
  for (Word i = 0; i < widths_[types_[instruction[0]]]; ++i) {
    const std::optional<Word> bits = known_.bits(known_.part(values_[instruction[0]], i));
    if (bits == decisive) return known_.scalar(decisive);
    is_known &= bits.has_value();
  }
  if (is_known) return known_.scalar(1 - decisive);
  return known_.scalar(
      Estimate{.is_foldable = known_.estimate(values_[instruction[0]]).is_foldable});
}

Value Evaluator::calculate(const Instruction& instruction, Operation operation,
                           std::span<const Operand> operands) {
  if (operands.empty() || operands.size() > 3 || !std::ranges::all_of(operands, &Operand::is_id))
    return Value::Unknown;
  std::array<Calculator::Argument, 3> arguments{};
  for (std::size_t i = 0; i < operands.size(); ++i)
    arguments[i] = {values_[operands[i].value], shape_of(types_[operands[i].value])};
  Calculator calculator(known_);
  const Value result = calculator.calculate(operation, std::span(arguments).first(operands.size()),
                                            shape_of(instruction.type));
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if ((calculator.hazards >> i & 1) != 0) is_hazard[operands[i].value] = true;
  }
  return result;
}

Shape Evaluator::shape_of(Id type) const {
  const Instruction* declared = widths_[type] == 0 ? module_.global(type) : nullptr;
  if (declared != nullptr && declared->op == Op::OpTypeMatrix)
    return {widths_[(*declared)[0]], (*declared)[1]};
  return {widths_[type]};
}

}  // namespace halation::spirv
