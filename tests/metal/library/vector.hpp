// Metal's vectors are clang's own, so those check a shader most strictly. But their comparisons
// give -1 for true, so a shader that is to run defines RUNS, and gets classes around them.
#pragma once

using size_t = decltype(sizeof 0);
using uint = unsigned;

namespace metal {

template <class T, int N>
using native = T __attribute__((ext_vector_type(N)));

template <class T, class ForBool>
struct lane {
  using type = T;
};
template <class ForBool>
struct lane<bool, ForBool> {
  using type = ForBool;
};

template <class T>
constexpr int width = 1;

}  // namespace metal

#ifdef RUNS
#include "vector_class.hpp"
#else
namespace metal {
template <class T, int N>
using vec = native<typename lane<T, int>::type, N>;
template <class T, int N>
using packed_vec = vec<T, N>;
template <class T, int N>
constexpr int width<T __attribute__((ext_vector_type(N)))> = N;
}  // namespace metal
#endif

namespace metal {

using half = _Float16;
using half2 = vec<half, 2>;

#define EACH_WIDTH(X, T) X(T, 2) X(T, 3) X(T, 4)
#define VECTOR(T, N)      \
  using T##N = vec<T, N>; \
  using packed_##T##N = packed_vec<T, N>;
EACH_WIDTH(VECTOR, float)
EACH_WIDTH(VECTOR, int)
EACH_WIDTH(VECTOR, uint)
EACH_WIDTH(VECTOR, bool)

template <class T>
auto component_of(T value, int index) {
  if constexpr (width<T> == 1) {
    return value;
  } else {
    return value[index];
  }
}

/// A constructor takes one scalar, or exactly its count of components.
template <class V, class... Parts>
V make(Parts... parts) {
  constexpr int given = (0 + ... + width<Parts>);
  static_assert(given == width<V> || given == 1, "wrong count of components");
  V made;
  int at = 0;
  const auto append = [&](auto part) {
    for (int i = 0; i < width<decltype(part)>; ++i) made[at++] = component_of(part, i);
  };
  (append(parts), ...);
  while (at < width<V>) made[at++] = made[0];
  return made;
}

/// Applies a function of scalars to each component.
template <class Function, class T, class... Others>
auto each(Function function, T first, Others... others) {
  if constexpr (width<T> == 1) {
    return function(first, others...);
  } else {
    vec<decltype(function(first[0], others[0]...)), width<T>> result;
    for (int i = 0; i < width<T>; ++i) result[i] = function(first[i], others[i]...);
    return result;
  }
}

template <class To, class From>
To as_type(From from) {
  return __builtin_bit_cast(To, from);
}

template <class T, size_t N>
struct spvUnsafeArray {
  T& operator[](size_t index) { return elements[index]; }
  const T& operator[](size_t index) const { return elements[index]; }

  T elements[N];
};

}  // namespace metal
