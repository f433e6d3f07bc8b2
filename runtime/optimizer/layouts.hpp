// The tracer holds a value of any type as the list of its scalars.
#pragma once

#include <unordered_map>

#include "runtime/optimizer/formula.hpp"

namespace halation::runtime::optimizer {

struct TypeLayout {
  std::uint32_t scalars = 1;
  std::uint32_t parts = 1;       ///< Its components, columns, elements or members.
  std::optional<Scalar> type{};  ///< It is unset unless the type is made of one 32-bit type.
};

class TypeLayouts {
 public:
  explicit TypeLayouts(const spirv::Editor& module) : module_(module) {}

  const TypeLayout& operator[](spirv::Id type);

  /// Returns where a part starts among a composite's scalars.
  std::uint32_t offset_of(spirv::Id composite, Word part);

 private:
  TypeLayout measure(const spirv::Instruction& type);

  const spirv::Editor& module_;
  std::unordered_map<spirv::Id, TypeLayout> known_;
};

}  // namespace halation::runtime::optimizer
