#include "runtime/optimizer/layouts.hpp"

namespace halation::runtime::optimizer {

const TypeLayout& TypeLayouts::operator[](spirv::Id type) {
  const auto found = known_.find(type);
  if (found != known_.end()) return found->second;
  const TypeLayout layout = measure(module_.declaration(type));
  return known_[type] = layout;
}

TypeLayout TypeLayouts::measure(const spirv::Instruction& type) {
  switch (type.op) {
    case Op::OpTypeVoid: return {.scalars = 0};
    case Op::OpTypeBool: return {.type = Scalar::Bool};
    case Op::OpTypeFloat: return type[0] == 32 ? TypeLayout{.type = Scalar::Float} : TypeLayout{};
    case Op::OpTypeInt:
      if (type[0] != 32) return {};
      return {.type = type[1] != 0 ? Scalar::Int : Scalar::Uint};
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
    case Op::OpTypeArray: {
      const Word parts =
          type.op == Op::OpTypeArray ? module_.constant_value(type[1]).value_or(0) : type[1];
      const TypeLayout& part = (*this)[type[0]];
      return {parts * part.scalars, parts, part.type};
    }
    case Op::OpTypeStruct: {
      const auto parts = static_cast<Word>(type.operands.size());
      return {offset_of(type.result, parts), parts};
    }
    default: return {};
  }
}

std::uint32_t TypeLayouts::offset_of(spirv::Id composite, Word part) {
  const spirv::Instruction& type = module_.declaration(composite);
  if (type.op != Op::OpTypeStruct) return part * (*this)[type[0]].scalars;
  std::uint32_t offset = 0;
  for (Word member = 0; member < part; ++member) offset += (*this)[type[member]].scalars;
  return offset;
}

}  // namespace halation::runtime::optimizer
