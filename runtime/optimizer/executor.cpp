#include "runtime/optimizer/executor.hpp"

#include <algorithm>
#include <iterator>

#include "runtime/graph/formats.hpp"
#include "runtime/optimizer/vector_math.hpp"

namespace halation::runtime::optimizer {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Operand;
using spirv::word;

// An index that is not known becomes a choice between all parts, which a driver would do better.
constexpr std::size_t kMostChoices = 256;

}  // namespace

Executor::Executor(Formula& formula, const spirv::Editor& module, std::span<const Texture> textures)
    : layouts(module),
      formula_(formula),
      module_(module),
      textures_(textures),
      types_(module.result_types()),
      values_(module.bound()),
      places_(module.bound()) {}

Terms& Executor::operator[](Id id) {
  Terms& value = values_[id];
  if (const Instruction* global = value.empty() ? module_.global(id) : nullptr)
    value = constant(*global);
  return value;
}

void Executor::append_zeros(Id type, Terms& terms) {
  const TypeLayout& layout = layouts[type];
  if (layout.type || layout.scalars == 1) {
    terms.insert(terms.end(), layout.scalars,
                 layout.type ? formula_.literal(*layout.type, 0) : Formula::kUnknown);
    return;
  }
  for (Word part = 0; part < layout.parts; ++part)
    append_zeros(module_.part_type(type, part), terms);
}

Terms Executor::constant(const Instruction& declaration) {
  const std::optional<Scalar> type = layouts[declaration.type].type;
  Terms terms;
  if (declaration.op == Op::OpConstantComposite) return compute(declaration);
  if (declaration.op == Op::OpConstantTrue) return {formula_.literal(Scalar::Bool, 1)};
  if (declaration.op == Op::OpConstant && type) return {formula_.literal(*type, declaration[0])};
  append_zeros(declaration.type, terms);
  return terms;
}

void Executor::allocate(const Instruction& variable) {
  const auto place = places_[variable.result] = static_cast<Word>(memory.size());
  if (variable.op != Op::OpVariable) return append_zeros(variable.type, memory);
  append_zeros(module_.pointee(variable.type), memory);
  values_[variable.result] = {formula_.literal(Scalar::Bool, 1), place};
  if (variable.operands.size() > 1) store(values_[variable.result], (*this)[variable[1]]);
}

std::span<TermId> Executor::scalars_of(Id variable) {
  const Id type = types_[variable];
  const bool is_pointer = module_.declaration(type).op == Op::OpTypePointer;
  return std::span(memory).subspan(places_[variable],
                                   layouts[is_pointer ? module_.pointee(type) : type].scalars);
}

TermId Executor::equals(TermId index, Word value) {
  return formula_.apply(Op::OpIEqual, Scalar::Bool,
                        {index, formula_.literal(formula_[index].type, value)});
}

// A pointer past the end selects nothing.
Terms Executor::access_chain(const Instruction& instruction) {
  Terms pointer = (*this)[instruction[0]];
  Id type = module_.pointee(types_[instruction[0]]);
  for (const Operand operand : std::span(instruction.operands).subspan(1)) {
    const TermId index = (*this)[operand.value].at(0);
    const bool is_known = formula_[index].is_constant();
    const Word first = is_known ? formula_[index].detail : 0;
    const Word parts = layouts[type].parts;
    const Word count = first >= parts ? 0 : is_known ? 1 : parts;
    if (pointer.size() / 2 * count > kMostChoices) return {};
    Terms narrower;
    for (std::size_t i = 0; i < pointer.size(); i += 2) {
      for (Word part = first; part < first + count; ++part) {
        narrower.push_back(is_known ? pointer[i]
                                    : formula_.apply(Op::OpLogicalAnd, Scalar::Bool,
                                                     {pointer[i], equals(index, part)}));
        narrower.push_back(pointer[i + 1] + layouts.offset_of(type, part));
      }
    }
    pointer = std::move(narrower);
    type = module_.part_type(type, count > 0 ? first : 0);
  }
  return pointer;
}

Terms Executor::load(const Terms& pointer, std::size_t count) {
  if (pointer.empty()) return {};
  Terms value(memory.begin() + pointer.back(),
              memory.begin() + pointer.back() + static_cast<std::ptrdiff_t>(count));
  for (std::size_t choice = 0; choice + 2 < pointer.size(); choice += 2) {
    for (std::size_t i = 0; i < count; ++i)
      value[i] = formula_.select(pointer[choice], memory[pointer[choice + 1] + i], value[i]);
  }
  return value;
}

void Executor::store(const Terms& pointer, const Terms& value) {
  has_lost_track |= pointer.empty();
  for (std::size_t choice = 0; choice < pointer.size(); choice += 2) {
    for (std::size_t i = 0; i < value.size(); ++i) {
      TermId& scalar = memory.at(pointer[choice + 1] + i);
      scalar = formula_.select(pointer[choice], value[i], scalar);
    }
  }
}

std::uint32_t Executor::offset_of(Id type, std::span<const Operand> path) {
  std::uint32_t offset = 0;
  for (const Operand part : path) {
    offset += layouts.offset_of(type, part.value);
    type = module_.part_type(type, part.value);
  }
  return offset;
}

Terms Executor::select_part(const Terms& vector, TermId index) {
  if (formula_[index].is_constant() && formula_[index].detail >= vector.size()) return {};
  TermId part = vector.back();
  for (Word i = 0; i + 1 < vector.size(); ++i)
    part = formula_.select(equals(index, i), vector[i], part);
  return {part};
}

Terms Executor::split_fraction(const Instruction& instruction) {
  const Terms whole =
      call(GLSLstd450Trunc, std::span(instruction.operands).subspan(2, 1), instruction.type);
  Terms fraction = (*this)[instruction[2]];
  for (std::size_t i = 0; i < whole.size(); ++i)
    fraction[i] = formula_.apply(Op::OpFSub, {fraction[i], whole[i]});
  store((*this)[instruction[3]], whole);
  return fraction;
}

Terms Executor::read_texture(const Instruction& instruction) {
  using Kind = Access::Kind;
  using Mask = spv::ImageOperandsMask;
  const Term& sampler = formula_[(*this)[instruction[0]].at(0)];
  if (!sampler.is_constant() || layouts[instruction.type].type != Scalar::Float) return {};
  Access access{textures_[sampler.detail],
                instruction.op == Op::OpImageFetch ? Kind::Fetch : Kind::Sample};
  Terms operands = (*this)[instruction[1]];
  operands.resize(2);
  std::size_t next = 2;
  if (instruction.op == Op::OpImageGather) {
    access.kind = Kind::Gather;
    access.gathered_channel = module_.constant_value(instruction[next++]).value_or(0);
  }
  const Word mask = next < instruction.operands.size() ? instruction[next++] : 0;
  const auto has = [&](Mask bit) { return (mask & word(bit)) != 0; };
  if (mask >= word(Mask::Offset)) return {};
  if (has(Mask::Lod) && access.kind == Kind::Sample) access.kind = Kind::Level;
  if (has(Mask::Grad)) access.kind = Kind::Gradient;
  for (; next < instruction.operands.size(); ++next)
    std::ranges::copy((*this)[instruction[next]], std::back_inserter(operands));
  for (Axis axis = has(Mask::ConstOffset) ? 2 : 0; axis-- > 0; operands.pop_back())
    access.offset.at(axis) = static_cast<std::int32_t>(formula_[operands.back()].detail);
  // Without mipmaps, every way of sampling gives the same result.
  if (access.texture.sampler.mip == MipFilter::Off && access.kind < Kind::Fetch) {
    access.kind = Kind::Sample;
    operands.resize(2);
  }
  const TermId tap = formula_.tap(access, operands);
  return {formula_.channel(tap, 0), formula_.channel(tap, 1), formula_.channel(tap, 2),
          formula_.channel(tap, 3)};
}

Terms Executor::measure_texture(const Instruction& instruction) {
  const Term& sampler = formula_[(*this)[instruction[0]].at(0)];
  const Term& level = formula_[(*this)[instruction[1]].at(0)];
  if (!sampler.is_constant()) return {};
  const Texture& texture = measured.emplace_back(textures_[sampler.detail]);
  if (!texture.has_known_size || !level.is_constant() || level.detail > 0) return {};
  return {formula_.constant(Term::Kind::Known, Scalar::Int, texture.image.size.width),
          formula_.constant(Term::Kind::Known, Scalar::Int, texture.image.size.height)};
}

Terms Executor::call(Operation operation, std::span<const Operand> arguments, Id type) {
  std::vector<const Terms*> values;
  for (const Operand argument : arguments) {
    if (!argument.is_id || !layouts[types_[argument.value]].type) {
      has_lost_track |= operation.function == GLSLstd450Frexp;
      return {};
    }
    values.push_back(&(*this)[argument.value]);
  }
  return values.empty() ? Terms() : calculate(formula_, operation, values, layouts[type]);
}

// Returns no scalars for a result that has no terms.
Terms Executor::compute(const Instruction& instruction) {
  const std::span operands(instruction.operands);
  const auto operand = [&](std::size_t index) -> const Terms& {
    return (*this)[instruction[index]];
  };
  Terms result;
  switch (instruction.op) {
    case Op::OpLoad: return load(operand(0), layouts[instruction.type].scalars);
    case Op::OpCopyObject:
    case Op::OpImage: return operand(0);
    case Op::OpPhi: {
      const std::span<const TermId> value = scalars_of(instruction.result);
      return {value.begin(), value.end()};
    }
    case Op::OpUndef: append_zeros(instruction.type, result); return result;
    case Op::OpConstantComposite:
    case Op::OpCompositeConstruct:
      for (const Operand part : operands)
        std::ranges::copy((*this)[part.value], std::back_inserter(result));
      return result;
    case Op::OpCompositeExtract: {
      const auto first =
          operand(0).begin() + offset_of(types_[instruction[0]], operands.subspan(1));
      return {first, first + layouts[instruction.type].scalars};
    }
    case Op::OpCompositeInsert:
      result = operand(1);
      std::ranges::copy(operand(0),
                        result.begin() + offset_of(instruction.type, operands.subspan(2)));
      return result;
    case Op::OpVectorShuffle:
      for (const Operand index : operands.subspan(2)) {
        const std::size_t width = operand(0).size();
        result.push_back(index.value < width ? operand(0)[index.value]
                                             : operand(1).at(index.value - width));
      }
      return result;
    case Op::OpVectorExtractDynamic: return select_part(operand(0), operand(1).at(0));
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSampleExplicitLod:
    case Op::OpImageFetch:
    case Op::OpImageGather: return read_texture(instruction);
    case Op::OpImageQuerySizeLod: return measure_texture(instruction);
    case Op::OpExtInst:
      if (instruction[1] == GLSLstd450Modf) return split_fraction(instruction);
      return call(static_cast<GLSLstd450>(instruction[1]), operands.subspan(2), instruction.type);
    default: return call(instruction.op, operands, instruction.type);
  }
}

void Executor::execute(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::OpVariable:
    case Op::OpLine:
    case Op::OpNoLine:
    case Op::OpLoopMerge:
    case Op::OpSelectionMerge: return;
    case Op::OpStore: return store((*this)[instruction[0]], (*this)[instruction[1]]);
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain: values_[instruction.result] = access_chain(instruction); return;
    default: break;
  }
  has_lost_track |= instruction.result == 0;
  if (instruction.result == 0) return;
  Terms result = compute(instruction);
  result.resize(layouts[instruction.type].scalars, Formula::kUnknown);
  values_[instruction.result] = std::move(result);
}

}  // namespace halation::runtime::optimizer
