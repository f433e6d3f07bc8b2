// Vectors whose comparisons give booleans. Swizzles are properties, which need -fms-extensions.
#pragma once

namespace metal {

// clang-format off
#define SWIZZLE(name, count)                                                                       \
  vec<T, count> get_##name() const { return vec<T, count>::of(lanes.name); }                       \
  void put_##name(vec<T, count> value) { lanes.name = value.lanes; }                               \
  __declspec(property(get = get_##name, put = put_##name)) vec<T, count> name;
#define FOUR(p) SWIZZLE(p, 4)
#define THREE(p) SWIZZLE(p, 3) FOUR(p##x) FOUR(p##y) FOUR(p##z) FOUR(p##w)
#define TWO(p) SWIZZLE(p, 2) THREE(p##x) THREE(p##y) THREE(p##z) THREE(p##w)
#define COMPONENT(name, index)                                                                     \
  T get_##name() const { return (*this)[index]; }                                                  \
  void put_##name(T value) { (*this)[index] = value; }                                             \
  __declspec(property(get = get_##name, put = put_##name)) T name;
#define ONE(p, index) COMPONENT(p, index) TWO(p##x) TWO(p##y) TWO(p##z) TWO(p##w)

#define ARITHMETIC(op)                                                                             \
  friend vec operator op(vec a, vec b) { return of(a.lanes op b.lanes); }                          \
  friend vec& operator op##=(vec& a, vec b) { return a = a op b; }
#define COMPARISON(op)                                                                             \
  friend vec<bool, N> operator op(vec a, vec b) {                                                  \
    return vec<bool, N>::of(-__builtin_convertvector(a.lanes op b.lanes, native<signed char, N>)); \
  }

template <class T, int N>
struct vec {
  using Lanes = native<typename lane<T, signed char>::type, N>;

  vec() = default;
  vec(T all) : lanes(all) {}
  static vec of(Lanes lanes) { vec made; made.lanes = lanes; return made; }

  T& operator[](size_t index) { return reinterpret_cast<T*>(this)[index]; }
  T operator[](size_t index) const { return reinterpret_cast<const T*>(this)[index]; }
  ONE(x, 0) ONE(y, 1) ONE(z, 2) ONE(w, 3)

  ARITHMETIC(+) ARITHMETIC(-) ARITHMETIC(*) ARITHMETIC(/) ARITHMETIC(%)
  ARITHMETIC(&) ARITHMETIC(|) ARITHMETIC(^) ARITHMETIC(<<) ARITHMETIC(>>)
  COMPARISON(==) COMPARISON(!=) COMPARISON(<) COMPARISON(<=) COMPARISON(>) COMPARISON(>=)
  COMPARISON(&&) COMPARISON(||)
  friend vec operator-(vec a) { return of(-a.lanes); }
  friend vec operator~(vec a) { return of(~a.lanes); }
  friend vec<bool, N> operator!(vec a) { return a == vec(0); }

  Lanes lanes;
};

/// It has the alignment of one component.
template <class T, int N>
struct packed_vec {
  T operator[](size_t index) const { return components[index]; }
  COMPONENT(x, 0) COMPONENT(y, 1) COMPONENT(z, 2) COMPONENT(w, 3)

  T components[N];
};
// clang-format on

template <class T, int N>
constexpr int width<vec<T, N>> = N;
template <class T, int N>
constexpr int width<packed_vec<T, N>> = N;

}  // namespace metal
