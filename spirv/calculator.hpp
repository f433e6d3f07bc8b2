// GLSL's operators and functions on scalars, vectors and matrices that are known in part.
#pragma once

#include <initializer_list>

#include "spirv/hazards.hpp"
#include "spirv/known_values.hpp"

namespace halation::spirv {

inline constexpr Word kWidestVector = 4;

struct Shape {
  Word rows = 0;  ///< It is 0 for a type that is not made of bools or 32-bit numbers.
  Word columns = 1;
};

class Calculator {
 public:
  struct Argument {
    Value value = Value::Unknown;
    Shape shape;
  };

  explicit Calculator(KnownValues& known) : known_(known) {}

  /// Takes one to three arguments.
  Value calculate(Operation operation, std::span<const Argument> arguments, Shape result);

  /// The arguments that the driver must not see as constants.
  OperandMask hazards = 0;

 private:
  Value scalar(Operation operation, std::span<const Value> operands);
  Value scalar(Operation operation, std::initializer_list<Value> operands) {
    return scalar(operation, std::span(operands));
  }
  Value select(Value condition, Value a, Value b);
  Value componentwise(Operation operation, std::span<const Argument> arguments, Shape result);
  Value sum_of_products(Word count, const auto& left, const auto& right);
  Value length(const Argument& vector);
  Value determinant(const Argument& matrix, Word rows, Word columns);
  Value inverse(const Argument& matrix);
  Value opaque(std::span<const Argument> arguments, Shape result);
  Value element(const Argument& argument, Word row, Word column = 0) const;
  Value build(Shape shape, const auto& element_at);

  KnownValues& known_;
};

}  // namespace halation::spirv
