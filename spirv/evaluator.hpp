// Works out what is known of an instruction's result, from what is known of its operands.
#pragma once

#include "spirv/calculator.hpp"

namespace halation::spirv {

class Evaluator {
 public:
  /// At first, only the module's constants are known.
  Evaluator(const Editor& module, KnownValues& known);

  Value& operator[](Id id) { return values_[id]; }
  Id type_of(Id id) const { return types_[id]; }
  /// Returns the width of a scalar or vector type of bools or 32-bit numbers, or 0 for any other.
  Word width_of(Id type) const { return widths_[type]; }

  /// Returns a value of a scalar or vector type whose components differ, within the same bounds.
  Value varying(Id type, Estimate each);

  Value evaluate(const Instruction& instruction);

  /// The ids that were evaluated as operands which the driver must not see as constants.
  std::vector<bool> is_hazard;

 private:
  Value constant(Id id);
  Value path_of(std::span<const Operand> literals);
  Value construct(const Instruction& instruction);
  Value shuffle(const Instruction& instruction);
  Value reduce(const Instruction& instruction);
  Value calculate(const Instruction& instruction, Operation operation,
                  std::span<const Operand> operands);
  Shape shape_of(Id type) const;

  const Editor& module_;
  KnownValues& known_;
  Id standard_library_;
  std::vector<Id> types_;
  std::vector<Value> values_;
  std::vector<std::uint8_t> widths_;
};

}  // namespace halation::spirv
