// Carries out the instructions of a stage that neither branch nor call, on terms rather than
// numbers.
#pragma once

#include "runtime/optimizer/layouts.hpp"

namespace halation::runtime::optimizer {

/// The scalars of every variable in scope.
using Memory = Terms;

class Executor {
 public:
  /// A sampler's variable must hold a Literal that indexes `textures`.
  Executor(Formula& formula, const spirv::Editor& module, std::span<const Texture> textures);

  /// Gives a variable or a phi its place at the end of the memory, and fills that with zeros.
  void allocate(const spirv::Instruction& variable);
  /// Returns the place of such a variable's scalars.
  std::span<TermId> scalars_of(spirv::Id variable);

  void execute(const spirv::Instruction& instruction);
  /// Returns an id's scalars. For a pointer, it returns a condition and a place in the memory for
  /// each part that the pointer may select.
  Terms& operator[](spirv::Id id);

  TypeLayouts layouts;
  Memory memory;
  std::vector<Texture> measured;  ///< The code has asked for the sizes of these.
  bool has_lost_track = false;    ///< An instruction may have changed any variable.

 private:
  void append_zeros(spirv::Id type, Terms& terms);
  Terms constant(const spirv::Instruction& declaration);
  Terms compute(const spirv::Instruction& instruction);
  Terms access_chain(const spirv::Instruction& instruction);
  Terms load(const Terms& pointer, std::size_t count);
  void store(const Terms& pointer, const Terms& value);
  std::uint32_t offset_of(spirv::Id type, std::span<const spirv::Operand> path);
  Terms select_part(const Terms& vector, TermId index);
  Terms split_fraction(const spirv::Instruction& instruction);
  Terms read_texture(const spirv::Instruction& instruction);
  Terms measure_texture(const spirv::Instruction& instruction);
  Terms call(Operation operation, std::span<const spirv::Operand> arguments, spirv::Id type);
  TermId equals(TermId index, Word value);

  Formula& formula_;
  const spirv::Editor& module_;
  std::span<const Texture> textures_;
  std::vector<spirv::Id> types_;
  std::vector<Terms> values_;
  std::vector<std::uint32_t> places_;
};

}  // namespace halation::runtime::optimizer
