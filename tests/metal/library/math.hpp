// The functions of Metal's standard library, as its specification defines them.
#pragma once

#include "vector.hpp"

namespace metal {

// clang-format off
#define UNARY(name, result) \
  template <class T> T name(T all) { return each([](auto x) -> decltype(x) { return result; }, all); }
#define BINARY(name, result) \
  template <class T> T name(T a, T b) { return each([](auto x, auto y) -> decltype(x) { return result; }, a, b); }
#define TEST(name, result) \
  template <class T> auto name(T all) { return each([](float x) -> bool { return result; }, all); }
#define FROM_C(name) UNARY(name, __builtin_##name##f(x))

#define MATH                                                                                        \
  FROM_C(acos) FROM_C(acosh) FROM_C(asin) FROM_C(asinh) FROM_C(atan) FROM_C(atanh) FROM_C(ceil)     \
  FROM_C(cos) FROM_C(cosh) FROM_C(exp) FROM_C(exp2) FROM_C(floor) FROM_C(log) FROM_C(log2)          \
  FROM_C(rint) FROM_C(round) FROM_C(sin) FROM_C(sinh) FROM_C(sqrt) FROM_C(tan) FROM_C(tanh)         \
  FROM_C(trunc)                                                                                     \
  UNARY(abs, x <= 0 ? 0 - x : x)                                                                    \
  UNARY(rsqrt, 1 / __builtin_sqrtf(x))                                                              \
  UNARY(fract, x - __builtin_floorf(x) == 1 ? 0x1.fffffep-1f : x - __builtin_floorf(x))             \
  BINARY(atan2, __builtin_atan2f(x, y))                                                             \
  BINARY(fmod, __builtin_fmodf(x, y))                                                               \
  BINARY(max, x < y || x != x ? y : x)                                                              \
  BINARY(min, y < x || x != x ? y : x)                                                              \
  BINARY(pow, __builtin_powf(x, y))                                                                 \
  BINARY(powr, x < 0 ? __builtin_nanf("") : __builtin_powf(x, y))                                   \
  template <class T> T clamp(T x, T low, T high) { return metal::min(metal::max(x, low), high); }   \
  template <class T> T normalize(T x) { return x * metal::rsqrt(dot(x, x)); }

#define GEOMETRY(T, N)                                                                              \
  inline float dot(T##N a, T##N b) {                                                                \
    float sum = a[0] * b[0];                                                                        \
    for (int i = 1; i < N; ++i) sum += a[i] * b[i];                                                 \
    return sum;                                                                                     \
  }                                                                                                 \
  inline float length(T##N a) { return __builtin_sqrtf(dot(a, a)); }                                \
  inline float distance(T##N a, T##N b) { return length(a - b); }                                   \
  inline T##N sign(T##N a) { return each([](float x) { return sign(x); }, a); }

inline float sign(float x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }
EACH_WIDTH(GEOMETRY, float)
MATH
// Apple's fast functions are less precise, and these are not.
namespace fast { MATH }
namespace precise { MATH }

TEST(isnan, __builtin_isnan(x))
TEST(isinf, __builtin_isinf(x))
BINARY(step, y < x ? 0 : 1)
UNARY(popcount, __builtin_popcount(x))
UNARY(clz, x == 0 ? 32 : __builtin_clz(x))
UNARY(ctz, x == 0 ? 32 : __builtin_ctz(x))
UNARY(reverse_bits, __builtin_bitreverse32(x))
BINARY(mulhi, static_cast<__int128>(x) * y >> 32)
// clang-format on

template <class T, class U>
auto isunordered(T x, U y) {
  return isnan(x) || isnan(y);
}
template <class T>
T fma(T a, T b, T c) {
  return each([](float x, float y, float z) { return __builtin_fmaf(x, y, z); }, a, b, c);
}
template <class T>
T mix(T x, T y, T a) {
  return x + (y - x) * a;
}
template <class T>
T smoothstep(T low, T high, T x) {
  const T t = clamp((x - low) / (high - low), T(0.0F), T(1.0F));
  return t * t * (3.0F - 2.0F * t);
}

template <class T>
T reflect(T incident, T normal) {
  return incident - 2 * dot(normal, incident) * normal;
}
template <class T>
T faceforward(T normal, T incident, T reference) {
  return dot(reference, incident) < 0 ? normal : -normal;
}
template <class T>
T refract(T incident, T normal, float eta) {
  const float cosine = dot(normal, incident);
  const float k = 1 - eta * eta * (1 - cosine * cosine);
  return k < 0 ? T(0.0F) : eta * incident - (eta * cosine + sqrt(k)) * normal;
}
inline float3 cross(float3 a, float3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

template <class T>
T modf(T x, T& whole) {
  whole = trunc(x);
  return x - whole;
}
template <class T, class Exponent>
T ldexp(T all, Exponent exponent) {
  return each([](float x, int n) { return __builtin_ldexpf(x, n); }, all, exponent);
}
template <class T, class Exponent>
T frexp(T all, Exponent& exponent) {
  int n = 0;
  exponent = each([&](float x) { return (void)__builtin_frexpf(x, &n), n; }, all);
  return each([&](float x) { return __builtin_frexpf(x, &n); }, all);
}

template <class T>
T extract_bits(T all, uint offset, uint bits) {
  // The second shift extends the sign of a signed type.
  return each(
      [=](auto x) {
        return bits == 0 ? 0 : decltype(x)(uint(x) << (32 - offset - bits)) >> (32 - bits);
      },
      all);
}
template <class T>
T insert_bits(T base, T insert, uint offset, uint bits) {
  const auto mask = uint(((1ULL << bits) - 1) << offset);
  return each(
      [=](auto x, auto y) -> decltype(x) { return (x & ~mask) | (uint(y) << offset & mask); }, base,
      insert);
}

template <class T, class Mask>
T select(T a, T b, Mask mask) {
  static_assert(width<T> == width<Mask>);
  return each([](auto x, auto y, bool takes_y) { return takes_y ? y : x; }, a, b, mask);
}
template <class T>
bool any(T mask) {
  for (int i = 0; i < width<T>; ++i) {
    if (component_of(mask, i)) return true;
  }
  return false;
}
template <class T>
bool all(T mask) {
  return !any(!mask);
}

template <class Part, class T>
uint pack_normalized(T value, float low, float scale) {
  Part parts[width<T>];
  for (int i = 0; i < width<T>; ++i)
    parts[i] = Part(rint(clamp(float(value[i]), low, 1.0F) * scale));
  return __builtin_bit_cast(uint, parts);
}
template <class Part, class T>
T unpack_normalized(uint word, float scale) {
  T value;
  for (int i = 0; i < width<T>; ++i)
    value[i] = max(Part(word >> 8 * sizeof(Part) * i) / scale, -1.0F);
  return value;
}
// clang-format off
#define PACKING(name, T, Part, low, scale)                                                          \
  inline uint pack_float_to_##name(T value) { return pack_normalized<Part>(value, low, scale); }    \
  inline T unpack_##name##_to_float(uint word) { return unpack_normalized<Part, T>(word, scale); }
PACKING(unorm4x8, float4, unsigned char, 0, 255)
PACKING(snorm4x8, float4, signed char, -1, 127)
PACKING(unorm2x16, float2, unsigned short, 0, 65535)
PACKING(snorm2x16, float2, short, -1, 32767)
// clang-format on

// SPIRV-Cross defines `sign` for integers with these.
template <bool, class T = void>
struct enable_if {};
template <class T>
struct enable_if<true, T> {
  using type = T;
};
template <class T>
struct is_integral {
  static constexpr bool value = true;
};

}  // namespace metal
