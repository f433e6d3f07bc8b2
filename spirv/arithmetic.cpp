#include "spirv/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace halation::spirv {
namespace {

using Bits = std::optional<Word>;
constexpr Bits kUndefined;

bool is_ordinary(float value) { return value == 0 || std::isnormal(value); }

Bits real(float value) { return is_ordinary(value) ? std::bit_cast<Word>(value) : kUndefined; }

// C libraries differ in a double's last bit, which almost never reaches a float.
Bits rounded(double value) {
  return std::abs(value) < 0x1p127 ? real(static_cast<float>(value)) : kUndefined;
}

Bits integer(std::int64_t value) { return static_cast<Word>(value); }

Bits on_integers(Op op, Word a, Word b) {
  const std::int64_t x = static_cast<std::int32_t>(a);
  const std::int64_t y = static_cast<std::int32_t>(b);
  switch (op) {
    case Op::OpIAdd: return a + b;
    case Op::OpISub: return a - b;
    case Op::OpIMul: return a * b;
    case Op::OpSNegate: return integer(-x);
    case Op::OpUDiv: return b != 0 ? a / b : kUndefined;
    case Op::OpUMod: return b != 0 ? a % b : kUndefined;
    case Op::OpSDiv: return y != 0 ? integer(x / y) : kUndefined;
    case Op::OpSMod: return x >= 0 && y > 0 ? integer(x % y) : kUndefined;
    case Op::OpShiftLeftLogical: return b < 32 ? a << b : kUndefined;
    case Op::OpShiftRightLogical: return b < 32 ? a >> b : kUndefined;
    case Op::OpShiftRightArithmetic: return b < 32 ? integer(x >> b) : kUndefined;
    case Op::OpLogicalAnd:
    case Op::OpBitwiseAnd: return a & b;
    case Op::OpLogicalOr:
    case Op::OpBitwiseOr: return a | b;
    case Op::OpBitwiseXor: return a ^ b;
    case Op::OpNot: return ~a;
    case Op::OpLogicalNot: return a == 0;
    case Op::OpLogicalEqual:
    case Op::OpIEqual: return a == b;
    case Op::OpLogicalNotEqual:
    case Op::OpINotEqual: return a != b;
    case Op::OpULessThan: return a < b;
    case Op::OpULessThanEqual: return a <= b;
    case Op::OpUGreaterThan: return a > b;
    case Op::OpUGreaterThanEqual: return a >= b;
    case Op::OpSLessThan: return x < y;
    case Op::OpSLessThanEqual: return x <= y;
    case Op::OpSGreaterThan: return x > y;
    case Op::OpSGreaterThanEqual: return x >= y;
    case Op::OpConvertSToF: return real(static_cast<float>(x));
    case Op::OpConvertUToF: return real(static_cast<float>(a));
    case Op::OpBitcast: return a;
    default: return kUndefined;
  }
}

Bits on_floats(Op op, float a, float b) {
  switch (op) {
    case Op::OpFAdd: return real(a + b);
    case Op::OpFSub: return real(a - b);
    case Op::OpVectorTimesScalar:
    case Op::OpFMul: return real(a * b);
    case Op::OpFDiv: return b != 0 ? real(a / b) : kUndefined;
    case Op::OpFMod: return b != 0 ? real(a - b * std::floor(a / b)) : kUndefined;
    case Op::OpFNegate: return real(-a);
    case Op::OpIsNan:
    case Op::OpIsInf: return 0;
    case Op::OpFOrdEqual: return a == b;
    case Op::OpFOrdNotEqual:
    case Op::OpFUnordNotEqual: return a != b;
    case Op::OpFOrdLessThan: return a < b;
    case Op::OpFOrdLessThanEqual: return a <= b;
    case Op::OpFOrdGreaterThan: return a > b;
    case Op::OpFOrdGreaterThanEqual: return a >= b;
    case Op::OpConvertFToS:
      return std::abs(a) < 0x1p31F ? integer(static_cast<std::int64_t>(a)) : kUndefined;
    case Op::OpConvertFToU: return a >= 0 && a < 0x1p32F ? static_cast<Word>(a) : kUndefined;
    default: return kUndefined;
  }
}

Bits integer_function(Word function, Word a, Word b, Word c) {
  const std::int64_t x = static_cast<std::int32_t>(a);
  const std::int64_t y = static_cast<std::int32_t>(b);
  const std::int64_t z = static_cast<std::int32_t>(c);
  switch (function) {
    case GLSLstd450SAbs: return integer(std::abs(x));
    case GLSLstd450SSign: return integer(std::clamp<std::int64_t>(x, -1, 1));
    case GLSLstd450SMin: return integer(std::min(x, y));
    case GLSLstd450SMax: return integer(std::max(x, y));
    case GLSLstd450SClamp: return y <= z ? integer(std::clamp(x, y, z)) : kUndefined;
    case GLSLstd450UMin: return std::min(a, b);
    case GLSLstd450UMax: return std::max(a, b);
    case GLSLstd450UClamp: return b <= c ? std::clamp(a, b, c) : kUndefined;
    default: return kUndefined;
  }
}

Bits smooth_step(float from, float to, float x) {
  if (from == to) return kUndefined;
  const float t = std::clamp((x - from) / (to - from), 0.0F, 1.0F);
  return real(t * t * (3 - 2 * t));
}

Bits float_function(Word function, float a, float b, float c) {
  const double wide = a;
  // A GPU's sine loses its accuracy as the angle grows, and shaders make noise from that.
  const bool is_small_angle = std::abs(a) < 100;
  switch (function) {
    case GLSLstd450FAbs: return real(std::abs(a));
    case GLSLstd450FSign: return real(a == 0 ? 0 : std::copysign(1.0F, a));
    case GLSLstd450Floor: return real(std::floor(a));
    case GLSLstd450Ceil: return real(std::ceil(a));
    case GLSLstd450Trunc: return real(std::trunc(a));
    case GLSLstd450Fract: return real(a - std::floor(a));
    case GLSLstd450Round:
      return std::abs(a - std::trunc(a)) != 0.5F ? real(std::round(a)) : kUndefined;
    case GLSLstd450FMin: return real(std::min(a, b));
    case GLSLstd450FMax: return real(std::max(a, b));
    case GLSLstd450FClamp: return b <= c ? real(std::clamp(a, b, c)) : kUndefined;
    case GLSLstd450FMix: return real(a * (1 - c) + b * c);
    case GLSLstd450Step: return real(b < a ? 0 : 1);
    case GLSLstd450SmoothStep: return smooth_step(a, b, c);
    case GLSLstd450Fma: return real(a * b + c);
    case GLSLstd450Radians: return rounded(wide * std::numbers::pi / 180);
    case GLSLstd450Degrees: return rounded(wide * 180 / std::numbers::pi);
    case GLSLstd450Sin: return is_small_angle ? rounded(std::sin(wide)) : kUndefined;
    case GLSLstd450Cos: return is_small_angle ? rounded(std::cos(wide)) : kUndefined;
    case GLSLstd450Tan: return std::abs(a) < 1.5F ? rounded(std::tan(wide)) : kUndefined;
    case GLSLstd450Asin: return std::abs(a) <= 1 ? rounded(std::asin(wide)) : kUndefined;
    case GLSLstd450Acos: return std::abs(a) <= 1 ? rounded(std::acos(wide)) : kUndefined;
    case GLSLstd450Atan: return rounded(std::atan(wide));
    case GLSLstd450Atan2: return b > 0 ? rounded(std::atan2(wide, double{b})) : kUndefined;
    case GLSLstd450InverseSqrt: return a > 0 ? rounded(1 / std::sqrt(wide)) : kUndefined;
    case GLSLstd450Sqrt: return a >= 0 ? real(std::sqrt(a)) : kUndefined;
    case GLSLstd450Pow:
      return a > 0 || (a == 0 && b > 0) ? rounded(std::pow(wide, double{b})) : kUndefined;
    case GLSLstd450Exp: return rounded(std::exp(wide));
    case GLSLstd450Exp2: return rounded(std::exp2(wide));
    case GLSLstd450Log: return a > 0 ? rounded(std::log(wide)) : kUndefined;
    case GLSLstd450Log2: return a > 0 ? rounded(std::log2(wide)) : kUndefined;
    default: return kUndefined;
  }
}

}  // namespace

std::optional<Word> compute(Operation operation, std::span<const Word> operands) {
  const auto bits = [&](std::size_t i) { return i < operands.size() ? operands[i] : 0; };
  const auto number = [&](std::size_t i) { return std::bit_cast<float>(bits(i)); };
  const bool is_function = operation.op == Op::OpExtInst;
  const Bits result = is_function ? integer_function(operation.function, bits(0), bits(1), bits(2))
                                  : on_integers(operation.op, bits(0), bits(1));
  if (result || !is_ordinary(number(0)) || !is_ordinary(number(1)) || !is_ordinary(number(2)))
    return result;
  return is_function ? float_function(operation.function, number(0), number(1), number(2))
                     : on_floats(operation.op, number(0), number(1));
}

}  // namespace halation::spirv
