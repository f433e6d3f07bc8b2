#include "targets/wgsl/spellings.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace halation::targets::wgsl {
namespace {

using enum spirv::Op;
using enum Operands;

template <class Key>
struct Row {
  Key key;
  Spelling spelling;
};

// GLSL's remainder has the sign of its divisor, and WGSL's has that of its dividend.
constexpr const char* kFloatModulo = "(a: $T, b: $T) -> $T { return a - b * floor(a / b); }";
constexpr const char* kIntegerModulo = R"((a: $T, b: $T) -> $T {
  let rest = a % b;
  return select(rest, rest + b, (rest != $T()) & ((rest ^ b) < $T()));
})";

// `&&` and `||` would skip their second operand, which may take a derivative.
// clang-format off
constexpr Row<spirv::Op> kInstructions[] = {
    {OpFAdd, {"+"}}, {OpFSub, {"-"}}, {OpFMul, {"*"}}, {OpFDiv, {"/"}}, {OpFRem, {"%"}},
    {OpFNegate, {"-"}}, {OpVectorTimesScalar, {"*"}}, {OpMatrixTimesScalar, {"*"}},
    {OpVectorTimesMatrix, {"*"}}, {OpMatrixTimesVector, {"*"}}, {OpMatrixTimesMatrix, {"*"}},
    {OpDot, {"dot"}}, {OpTranspose, {"transpose"}}, {OpQuantizeToF16, {"quantizeToF16"}},
    {OpFOrdEqual, {"=="}}, {OpFOrdNotEqual, {"!="}}, {OpFUnordNotEqual, {"!="}},
    {OpFOrdLessThan, {"<"}}, {OpFOrdGreaterThan, {">"}}, {OpFOrdLessThanEqual, {"<="}},
    {OpFOrdGreaterThanEqual, {">="}},
    {OpLogicalAnd, {"&"}}, {OpLogicalOr, {"|"}}, {OpLogicalNot, {"!"}}, {OpLogicalEqual, {"=="}},
    {OpLogicalNotEqual, {"!="}}, {OpAny, {"any"}}, {OpAll, {"all"}},
    {OpIAdd, {"+", Alike}}, {OpISub, {"-", Alike}}, {OpIMul, {"*", Alike}},
    {OpSNegate, {"-", Signed}}, {OpSDiv, {"/", Signed}}, {OpUDiv, {"/", Unsigned}},
    {OpSRem, {"%", Signed}}, {OpUMod, {"%", Unsigned}},
    {OpIEqual, {"==", Alike}}, {OpINotEqual, {"!=", Alike}}, {OpSLessThan, {"<", Signed}},
    {OpULessThan, {"<", Unsigned}}, {OpSGreaterThan, {">", Signed}},
    {OpUGreaterThan, {">", Unsigned}}, {OpSLessThanEqual, {"<=", Signed}},
    {OpULessThanEqual, {"<=", Unsigned}}, {OpSGreaterThanEqual, {">=", Signed}},
    {OpUGreaterThanEqual, {">=", Unsigned}},
    {OpBitwiseAnd, {"&", Alike}}, {OpBitwiseOr, {"|", Alike}}, {OpBitwiseXor, {"^", Alike}},
    {OpNot, {"~", Alike}}, {OpBitCount, {"countOneBits", Alike}},
    {OpBitReverse, {"reverseBits", Alike}}, {OpShiftLeftLogical, {"<<", Alike, 1}},
    {OpShiftRightLogical, {">>", Unsigned}}, {OpShiftRightArithmetic, {">>", Signed, 1}},
    {OpBitFieldInsert, {"insertBits", Alike, 2}}, {OpBitFieldSExtract, {"extractBits", Signed, 1}},
    {OpBitFieldUExtract, {"extractBits", Unsigned}},
    {OpDPdx, {"dpdx"}}, {OpDPdy, {"dpdy"}}, {OpFwidth, {"fwidth"}}, {OpDPdxFine, {"dpdxFine"}},
    {OpDPdyFine, {"dpdyFine"}}, {OpFwidthFine, {"fwidthFine"}}, {OpDPdxCoarse, {"dpdxCoarse"}},
    {OpDPdyCoarse, {"dpdyCoarse"}}, {OpFwidthCoarse, {"fwidthCoarse"}},
    {OpFMod, {.text = "mod", .helper = kFloatModulo}},
    {OpSMod, {.text = "mod", .helper = kIntegerModulo}}};

constexpr Row<spirv::Word> kLibrary[] = {
    {GLSLstd450Round, {"round"}}, {GLSLstd450Trunc, {"trunc"}}, {GLSLstd450Floor, {"floor"}},
    {GLSLstd450Ceil, {"ceil"}}, {GLSLstd450Fract, {"fract"}}, {GLSLstd450Radians, {"radians"}},
    {GLSLstd450Degrees, {"degrees"}}, {GLSLstd450Sin, {"sin"}}, {GLSLstd450Cos, {"cos"}},
    {GLSLstd450Tan, {"tan"}}, {GLSLstd450Asin, {"asin"}}, {GLSLstd450Acos, {"acos"}},
    {GLSLstd450Atan, {"atan"}}, {GLSLstd450Sinh, {"sinh"}}, {GLSLstd450Cosh, {"cosh"}},
    {GLSLstd450Tanh, {"tanh"}}, {GLSLstd450Asinh, {"asinh"}}, {GLSLstd450Acosh, {"acosh"}},
    {GLSLstd450Atanh, {"atanh"}}, {GLSLstd450Atan2, {"atan2"}}, {GLSLstd450Pow, {"pow"}},
    {GLSLstd450Exp, {"exp"}}, {GLSLstd450Log, {"log"}}, {GLSLstd450Exp2, {"exp2"}},
    {GLSLstd450Log2, {"log2"}}, {GLSLstd450Sqrt, {"sqrt"}},
    {GLSLstd450Determinant, {"determinant"}}, {GLSLstd450Step, {"step"}},
    {GLSLstd450SmoothStep, {"smoothstep"}}, {GLSLstd450Fma, {"fma"}}, {GLSLstd450Ldexp, {"ldexp"}},
    {GLSLstd450Length, {"length"}}, {GLSLstd450Distance, {"distance"}},
    {GLSLstd450Cross, {"cross"}}, {GLSLstd450RoundEven, {"round"}},
    {GLSLstd450InverseSqrt, {"inverseSqrt"}}, {GLSLstd450FMix, {"mix"}},
    {GLSLstd450FAbs, {"abs"}}, {GLSLstd450SAbs, {"abs", Signed}}, {GLSLstd450FSign, {"sign"}},
    {GLSLstd450SSign, {"sign", Signed}}, {GLSLstd450FMin, {"min"}}, {GLSLstd450NMin, {"min"}},
    {GLSLstd450SMin, {"min", Signed}}, {GLSLstd450UMin, {"min", Unsigned}},
    {GLSLstd450FMax, {"max"}}, {GLSLstd450NMax, {"max"}}, {GLSLstd450SMax, {"max", Signed}},
    {GLSLstd450UMax, {"max", Unsigned}}, {GLSLstd450FClamp, {"clamp"}},
    {GLSLstd450NClamp, {"clamp"}}, {GLSLstd450SClamp, {"clamp", Signed}},
    {GLSLstd450UClamp, {"clamp", Unsigned}},
    {GLSLstd450FindILsb, {"firstTrailingBit", Alike}},
    {GLSLstd450FindSMsb, {"firstLeadingBit", Signed}},
    {GLSLstd450FindUMsb, {"firstLeadingBit", Unsigned}},
    {GLSLstd450PackSnorm4x8, {"pack4x8snorm"}}, {GLSLstd450PackUnorm4x8, {"pack4x8unorm"}},
    {GLSLstd450PackSnorm2x16, {"pack2x16snorm"}}, {GLSLstd450PackUnorm2x16, {"pack2x16unorm"}},
    {GLSLstd450PackHalf2x16, {"pack2x16float"}}, {GLSLstd450UnpackSnorm4x8, {"unpack4x8snorm"}},
    {GLSLstd450UnpackUnorm4x8, {"unpack4x8unorm"}},
    {GLSLstd450UnpackSnorm2x16, {"unpack2x16snorm"}},
    {GLSLstd450UnpackUnorm2x16, {"unpack2x16unorm"}},
    {GLSLstd450UnpackHalf2x16, {"unpack2x16float"}},
};
// clang-format on

constexpr const char* kInverses[] = {
    R"((m: $T) -> $T {
  return $T(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1f / determinant(m));
})",
    R"((m: $T) -> $T {
  let rows = $T(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return transpose(rows) * (1f / determinant(m));
})",
    R"((m: $T) -> $T {
  let s = cross(m[0].xyz, m[1].xyz);
  let t = cross(m[2].xyz, m[3].xyz);
  let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
  let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
  let rows = $T(vec4f(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),
                vec4f(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),
                vec4f(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),
                vec4f(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)));
  return transpose(rows) * (1f / (dot(s, v) + dot(t, u)));
})"};

template <class Key, std::size_t Count>
const Spelling* find_in(const Row<Key> (&rows)[Count], Key key) {
  const auto* const found = std::ranges::find(rows, key, &Row<Key>::key);
  return found != std::end(rows) ? &found->spelling : nullptr;
}

}  // namespace

const Spelling* find_spelling(spirv::Op op) { return find_in(kInstructions, op); }
const Spelling* find_library_spelling(spirv::Word function) { return find_in(kLibrary, function); }
const char* inverse_of_matrix(spirv::Word columns) { return kInverses[columns - 2]; }

}  // namespace halation::targets::wgsl
