#include "spirv/estimate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace halation::spirv {

Estimate Estimate::of_constant(Word bits) {
  const auto value = std::bit_cast<float>(bits);
  Estimate estimate{.symbol = combine_symbols(1, ~bits), .is_foldable = true};
  if (value == 0 || std::isnormal(value)) {
    estimate.low = estimate.high = value;
    estimate.is_round = std::abs(value) < 0x1p15F && std::trunc(value * 256) == value * 256;
    return estimate;
  }
  // Small integers have the bits of denormals and of NaNs, but not of the NaN that compilers make.
  estimate.may_be_nan = (bits & 0x7fffffff) == 0x7fc00000;
  estimate.may_be_infinite = std::isinf(value);
  estimate.is_round = estimate.is_finite();
  return estimate;
}

Estimate either(const Estimate& a, const Estimate& b) {
  Estimate both{.low = std::min(a.low, b.low),
                .high = std::max(a.high, b.high),
                .symbol = a.symbol,
                .may_be_nan = a.may_be_nan || b.may_be_nan,
                .may_be_infinite = a.may_be_infinite || b.may_be_infinite,
                .hides_nan = a.hides_nan || b.hides_nan,
                .is_foldable = a.is_foldable && b.is_foldable,
                .is_identity = a.is_identity,
                .is_round = a.is_round && b.is_round,
                .anchor = a.anchor == b.anchor ? a.anchor : Anchor{}};
  if (both != a) both.symbol = combine_symbols(a.symbol, b.symbol);
  return both;
}

Estimate either_at_run_time(const Estimate& a, const Estimate& b) {
  Estimate both = either(a, b);
  both.is_foldable &= a.is_same_value_as(b);
  both.is_identity &= a.is_same_value_as(b);
  return both;
}

Estimate widen(const Estimate& a, const Estimate& b) {
  // A bound stops here, since an infinite one would not tell that the value does pass zero.
  constexpr float kFar = 0x1p20F;
  Estimate moved = b;
  if (b.low < a.low && std::isfinite(b.low))
    moved.low = b.low > 0 ? kLeastPositive : b.low == 0 ? 0 : -kFar;
  if (b.high > a.high && std::isfinite(b.high)) moved.high = kFar;
  return either(a, moved);
}

Word combine_symbols(Word a, Word b) {
  return a == 0 || b == 0 ? 0 : (std::rotl(a * 0x9e3779b1, 15) + b) * 0x85ebca6b;
}

}  // namespace halation::spirv
