#include "spirv/calculator.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace halation::spirv {
namespace {

bool is_componentwise(Operation operation) {
  if (operation.op != Op::OpExtInst) return true;
  return operation.function < GLSLstd450Determinant ||
         (operation.function >= GLSLstd450FMin && operation.function <= GLSLstd450Fma);
}

}  // namespace

Value Calculator::element(const Argument& argument, Word row, Word column) const {
  Value value = argument.value;
  if (argument.shape.columns > 1) value = known_.part(value, column);
  return argument.shape.rows > 1 ? known_.part(value, row) : value;
}

Value Calculator::build(Shape shape, const auto& element_at) {
  const auto list = [&](Word count, const auto& part_at) {
    std::array<Value, kWidestVector> parts{};
    for (Word i = 0; i < count; ++i) parts.at(i) = part_at(i);
    return count == 1 ? parts[0] : known_.composite(std::span(parts).first(count));
  };
  return list(shape.columns, [&](Word column) {
    return list(shape.rows, [&](Word row) { return element_at(row, column); });
  });
}

Value Calculator::sum_of_products(Word count, const auto& left, const auto& right) {
  Value sum = scalar(Op::OpFMul, {left(0), right(0)});
  for (Word i = 1; i < count; ++i)
    sum = scalar(Op::OpFAdd, {sum, scalar(Op::OpFMul, {left(i), right(i)})});
  return sum;
}

Value Calculator::calculate(Operation operation, std::span<const Argument> arguments,
                            Shape result) {
  // A driver could fold what cannot be followed here, such as a double or the parts from `modf`.
  const auto has_no_shape = [](const Argument& each) { return each.shape.rows == 0; };
  if (result.rows == 0 || std::ranges::any_of(arguments, has_no_shape)) {
    hazards = kAllOperands;
    return Value::Unknown;
  }
  const Argument& a = arguments.front();
  const Argument& b = arguments.back();
  switch (operation.op) {
    case Op::OpTranspose:
      return build(result, [&](Word row, Word column) { return element(a, column, row); });
    case Op::OpMatrixTimesScalar: return componentwise(Op::OpFMul, arguments, result);
    case Op::OpOuterProduct:
      return build(result, [&](Word row, Word column) {
        return scalar(Op::OpFMul, {element(a, row), element(b, column)});
      });
    case Op::OpDot:
    case Op::OpVectorTimesMatrix:
      return build(result, [&](Word row, Word) {
        return sum_of_products(
            a.shape.rows, [&](Word i) { return element(a, i); },
            [&](Word i) { return element(b, i, row); });
      });
    case Op::OpMatrixTimesVector:
    case Op::OpMatrixTimesMatrix:
      return build(result, [&](Word row, Word column) {
        return sum_of_products(
            b.shape.rows, [&](Word i) { return element(a, row, i); },
            [&](Word i) { return element(b, i, column); });
      });
    default: break;
  }
  if (is_componentwise(operation)) return componentwise(operation, arguments, result);

  Value value = Value::Unknown;
  switch (operation.function) {
    case GLSLstd450Length: value = length(a); break;
    case GLSLstd450Distance:
      value = length({componentwise(Op::OpFSub, arguments, a.shape), a.shape});
      break;
    case GLSLstd450Normalize:
      value = componentwise(Op::OpFDiv, std::array{a, Argument{length(a), {1}}}, result);
      break;
    case GLSLstd450Determinant: value = determinant(a, 0, 0); break;
    case GLSLstd450MatrixInverse: value = inverse(a); break;
    default: value = opaque(arguments, result);
  }
  // The steps' operands are not the function's own.
  if (hazards != 0) hazards = kAllOperands;
  return value;
}

Value Calculator::componentwise(Operation operation, std::span<const Argument> arguments,
                                Shape result) {
  return build(result, [&](Word row, Word column) {
    std::array<Value, 3> operands{};
    for (std::size_t i = 0; i < arguments.size(); ++i)
      operands[i] = element(arguments[i], row, column);
    if (operation.op == Op::OpSelect) return select(operands[0], operands[1], operands[2]);
    return scalar(operation, std::span(operands).first(arguments.size()));
  });
}

Value Calculator::select(Value condition, Value a, Value b) {
  if (const std::optional<Word> bits = known_.bits(condition)) return *bits != 0 ? a : b;
  return known_.meet(a, b, known_.estimate(condition).is_foldable ? either : either_at_run_time);
}

Value Calculator::length(const Argument& vector) {
  Value sum = known_.scalar(Word{0});
  for (Word i = 0; i < vector.shape.rows; ++i) {
    const Value size = scalar(GLSLstd450FAbs, {element(vector, i)});
    sum = scalar(Op::OpFAdd, {sum, scalar(Op::OpFMul, {size, size})});
  }
  return scalar(GLSLstd450Sqrt, {sum});
}

// The rows and columns whose bits are set are left out.
Value Calculator::determinant(const Argument& matrix, Word rows, Word columns) {
  const auto column = static_cast<Word>(std::countr_one(columns));
  if (column >= matrix.shape.columns) return known_.scalar(std::bit_cast<Word>(1.0F));
  Value sum = known_.scalar(Word{0});
  bool is_added = true;
  for (Word row = 0; row < matrix.shape.rows; ++row) {
    if ((rows >> row & 1) != 0) continue;
    const Value cofactor = determinant(matrix, rows | 1U << row, columns | 1U << column);
    const Value term = scalar(Op::OpFMul, {element(matrix, row, column), cofactor});
    sum = scalar(std::exchange(is_added, !is_added) ? Op::OpFAdd : Op::OpFSub, {sum, term});
  }
  return sum;
}

Value Calculator::inverse(const Argument& matrix) {
  const Value whole = determinant(matrix, 0, 0);
  return build(matrix.shape, [&](Word row, Word column) {
    const Value part = scalar(Op::OpFDiv, {determinant(matrix, 1U << column, 1U << row), whole});
    return (row + column) % 2 == 0 ? part : scalar(Op::OpFNegate, {part});
  });
}

// The hazards of a function such as `refract` are not known, so the GPU works it out from uniforms.
Value Calculator::opaque(std::span<const Argument> arguments, Shape result) {
  Estimate all = known_.estimate(arguments[0].value);
  for (const Argument& each : arguments.subspan(1)) all = either(all, known_.estimate(each.value));
  if (all.is_foldable) hazards = kAllOperands;
  const Value any = known_.scalar(Estimate{.may_be_nan = !all.is_finite()});
  return build(result, [&](Word, Word) { return any; });
}

Value Calculator::scalar(Operation operation, std::span<const Value> operands) {
  std::array<Word, 3> bits{};
  bool is_known = true;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::optional<Word> each = known_.bits(operands[i]);
    // One operand can decide these.
    if (operation.op == Op::OpLogicalAnd && each == 0) return operands[i];
    if (operation.op == Op::OpLogicalOr && each == 1) return operands[i];
    bits[i] = each.value_or(0);
    is_known &= each.has_value();
  }
  if (is_known) {
    if (const auto result = compute(operation, std::span(bits).first(operands.size())))
      return known_.scalar(*result);
  }

  std::array<Estimate, 3> estimates;
  for (std::size_t i = 0; i < operands.size(); ++i) estimates[i] = known_.estimate(operands[i]);
  Prediction prediction = predict(operation, std::span(estimates).first(operands.size()));
  // GPUs disagree on this result, and so may a GPU and its own compiler.
  if (is_known) {
    prediction.hazards = kAllOperands;
    prediction.result.is_foldable = false;
  }
  hazards |= prediction.hazards;
  return known_.scalar(prediction.result);
}

}  // namespace halation::spirv
