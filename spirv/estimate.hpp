// What is known of a scalar whose exact value is unknown. An estimate never changes any code: it
// only tells which constants must be kept from the driver.
#pragma once

#include <limits>

#include "halation/spirv.hpp"

namespace halation::spirv {

inline constexpr float kUnbounded = std::numeric_limits<float>::infinity();
inline constexpr float kLeastPositive = std::numeric_limits<float>::min();

/// Says that a value is another one, or its negative, plus an offset within bounds. Bounds alone
/// cannot tell that `x - floor(x)` is small, or that `w + (1.0 - w)` is not zero.
struct Anchor {
  Word symbol = 0;  ///< The other value's symbol, or 0 if there is no such value.
  bool is_negated = false;
  float low = 0;
  float high = 0;

  bool operator==(const Anchor&) const = default;
};

/// The default describes any finite number that varies at run time.
struct Estimate {
  /// Returns the estimate of a constant. The bounds of an integer tell only whether it is zero.
  static Estimate of_constant(Word bits);

  float low = -kUnbounded;  ///< The bounds hold while the value is finite.
  float high = kUnbounded;
  /// Two values that are computed in the same way have the same symbol. 0 matches no value.
  Word symbol = 0;
  bool may_be_nan = false;
  bool may_be_infinite = false;
  /// The value is the result of `min`, `max` or `clamp`, which may have dropped a NaN.
  bool hides_nan = false;
  /// A driver can work the value out while it compiles, perhaps by unrolling a loop.
  bool is_foldable = false;
  /// A constant made the value a copy of another, as in `x + 0.0`.
  bool is_identity = false;
  /// The value has so few binary places that sums and products of such values are not rounded.
  bool is_round = false;
  Anchor anchor{};

  bool operator==(const Estimate&) const = default;

  bool is_finite() const { return !may_be_nan && !may_be_infinite; }
  bool may_be(float value) const { return low <= value && value <= high; }
  bool is_within(float least, float most) const { return low >= least && high <= most; }
  bool folds_to(float value) const { return is_foldable && is_within(value, value); }
  bool is_same_value_as(const Estimate& other) const {
    return symbol != 0 && symbol == other.symbol;
  }
};

/// Returns an estimate that holds for both values. It is `a` if `a` already holds for `b`.
Estimate either(const Estimate& a, const Estimate& b);

/// Like `either`, for a choice that is only made at run time.
Estimate either_at_run_time(const Estimate& a, const Estimate& b);

/// Like `either`, but a bound that moves goes far, so that a loop's estimates soon stop changing.
Estimate widen(const Estimate& a, const Estimate& b);

/// Returns the symbol of a value that is computed from two others.
Word combine_symbols(Word a, Word b);

}  // namespace halation::spirv
