// Works out what is known of an instruction's result, from what is known of its operands.
#pragma once

#include "spirv/editor.hpp"
#include "spirv/known_values.hpp"

namespace halation::spirv {

class Evaluator {
 public:
  /// At first, only the module's constants are known.
  explicit Evaluator(const Editor& module);

  Value& operator[](Id id) { return values_[id]; }
  Id type_of(Id id) const { return types_[id]; }
  /// Returns the width of a scalar or vector type of bools or 32-bit numbers, or 0 for any other.
  Word width_of(Id type) const { return widths_[type]; }

  /// The result is unknown for an instruction that depends on more than its operands.
  Value evaluate(const Instruction& instruction);

  KnownValues known;

 private:
  Value constant(Id id);
  Value path_of(std::span<const Operand> literals);
  Value construct(const Instruction& instruction);
  Value shuffle(const Instruction& instruction);
  Value reduce(const Instruction& instruction);
  Value componentwise(const Instruction& instruction);
  Value component(const Instruction& instruction, Word index);

  const Editor& module_;
  Id standard_library_;
  std::vector<Id> types_;
  std::vector<Value> values_;
  std::vector<std::uint8_t> widths_;
};

}  // namespace halation::spirv
