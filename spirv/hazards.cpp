#include "spirv/hazards.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace halation::spirv {
namespace {

constexpr OperandMask kFirst = 1;
constexpr OperandMask kSecond = 2;
constexpr OperandMask kThird = 4;
// A bound beyond this comes from dividing by a bound near zero, and tells nothing.
constexpr double kHuge = 1e15;
constexpr double kLargest = std::numeric_limits<float>::max();

struct Bounds {
  double low;
  double high;

  Bounds(double least, double most) : low(least), high(most) {}
  Bounds(const Estimate& estimate) : Bounds(estimate.low, estimate.high) {}
};

const Bounds kAnything{Estimate{}};

Bounds operator-(Bounds a) { return {-a.high, -a.low}; }
Bounds operator+(Bounds a, Bounds b) { return {a.low + b.low, a.high + b.high}; }

Bounds operator*(Bounds a, Bounds b) {
  // An infinite bound stands for a large finite value.
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] = std::minmax(
      {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {low, high};
}

bool may_be_negative_zero(Bounds a) { return a.low < 0 || a.high <= 0; }

Bounds reciprocal(Bounds a) {
  if (a.high < 0) return -reciprocal(-a);
  if (may_be_negative_zero(a)) return kAnything;
  return {1 / std::min(a.high, kLargest), a.low > 0 ? 1 / a.low : kUnbounded};
}

Bounds magnitude(Bounds a) { return {std::max({a.low, -a.high, 0.0}), std::max(a.high, -a.low)}; }
Bounds larger(Bounds a, Bounds b) { return {std::max(a.low, b.low), std::max(a.high, b.high)}; }
Bounds smaller(Bounds a, Bounds b) { return -larger(-a, -b); }
Bounds around(Bounds a, Bounds b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
bool overlap(Bounds a, Bounds b) { return a.low <= b.high && b.low <= a.high; }

Anchor anchor_of(const Estimate& a) { return a.anchor.symbol != 0 ? a.anchor : Anchor{a.symbol}; }
Anchor operator-(Anchor a) { return {a.symbol, !a.is_negated, -a.high, -a.low}; }

Anchor operator+(Anchor a, Bounds offset) {
  if (!(offset.high - offset.low < kHuge)) return {};
  return {a.symbol, a.is_negated, static_cast<float>(a.low + offset.low),
          static_cast<float>(a.high + offset.high)};
}

// Builds one operation's prediction. It starts with what holds for any operation.
class Predictor {
 public:
  Predictor(Operation operation, std::span<const Estimate> operands) : count_(operands.size()) {
    std::ranges::copy(operands, operands_.begin());
    result_.symbol = combine_symbols(word(operation.op), operation.function + 1);
    result_.is_foldable = true;
    for (const Estimate& each : operands) {
      result_.symbol = combine_symbols(result_.symbol, each.symbol);
      result_.may_be_nan |= !each.is_finite();
      result_.may_be_infinite |= each.may_be_infinite;
      result_.is_foldable &= each.is_foldable;
    }
    if (operation.op == Op::OpExtInst) {
      predict_function(operation.function);
    } else {
      predict_operator(operation.op);
    }
  }

  Prediction prediction() {
    if (hazards_ != 0) result_.is_foldable = false;
    return {result_, hazards_};
  }

 private:
  void predict_operator(Op op) {
    switch (op) {
      case Op::OpFNegate:
        bound(-Bounds(a_));
        result_.is_round = a_.is_round;
        result_.anchor = -anchor_of(a_);
        break;
      case Op::OpFAdd: add(); break;
      case Op::OpFSub: subtract(); break;
      case Op::OpVectorTimesScalar:
      case Op::OpFMul: multiply(); break;
      case Op::OpFDiv: divide(); break;
      case Op::OpFMod:
        if (b_.low >= 0) bound({0, b_.high});
        undefined_if(b_.may_be(0), kSecond);
        break;
      case Op::OpSMod:
      case Op::OpUMod:
        if (are_equal_constants(b_, Estimate::of_constant(1))) result_ = constant(0);
        [[fallthrough]];
      case Op::OpSDiv:
      case Op::OpUDiv: hazard_if(b_.folds_to(0), kSecond); [[fallthrough]];
      case Op::OpShiftLeftLogical:
      case Op::OpShiftRightLogical:
      case Op::OpShiftRightArithmetic:
        if (a_.folds_to(0)) result_ = constant(0);
        break;
      case Op::OpIMul:
      case Op::OpBitwiseAnd:
        if (a_.folds_to(0) || b_.folds_to(0)) result_ = constant(0);
        break;
      case Op::OpConvertUToF: bound({0, kUnbounded}); [[fallthrough]];
      case Op::OpConvertSToF: result_.is_round = true; break;
      case Op::OpConvertFToS:
      case Op::OpConvertFToU: hazard_if(!a_.is_finite(), kFirst); break;
      case Op::OpFwidth: bound({0, kUnbounded}); break;
      default:
        if (is_float_comparison(op)) compare();
    }
  }

  void predict_function(Word function) {
    const Bounds x = a_;
    switch (function) {
      case GLSLstd450FAbs:
        bound(magnitude(x));
        result_.is_round = a_.is_round;
        break;
      case GLSLstd450FSign: round({x.low > 0 ? 1.0 : -1.0, 1}); break;
      case GLSLstd450Floor:
        round({std::floor(x.low), std::floor(x.high)});
        result_.anchor = anchor_of(a_) + Bounds(-1, 0);
        break;
      case GLSLstd450Ceil: round({std::ceil(x.low), std::ceil(x.high)}); break;
      case GLSLstd450Trunc:
      case GLSLstd450Round:
      case GLSLstd450RoundEven: round({std::floor(x.low), std::ceil(x.high)}); break;
      case GLSLstd450Fract: confine({0, 1}); break;
      case GLSLstd450Sin:
      case GLSLstd450Cos:
      case GLSLstd450Tanh: confine({-1, 1}); break;
      case GLSLstd450FMin: choose(smaller(x, b_)); break;
      case GLSLstd450FMax: choose(larger(x, b_)); break;
      case GLSLstd450FClamp:
        hazard_if(b_.is_foldable && c_.is_foldable && b_.high > c_.low, kSecond | kThird);
        choose(smaller(larger(x, b_), c_));
        result_.is_foldable |= are_equal_constants(b_, c_);
        break;
      case GLSLstd450SClamp:
      case GLSLstd450UClamp: result_.is_foldable |= are_equal_constants(b_, c_); break;
      case GLSLstd450UMin: result_.is_foldable |= a_.folds_to(0) || b_.folds_to(0); break;
      case GLSLstd450Step:
        choose({0, 1});
        result_.may_be_nan = false;
        break;
      case GLSLstd450SmoothStep: smooth_step(); break;
      case GLSLstd450FMix: mix(); break;
      case GLSLstd450Pow: power(); break;
      case GLSLstd450Exp: exponential(x * Bounds(std::numbers::log2e, std::numbers::log2e)); break;
      case GLSLstd450Exp2: exponential(x); break;
      case GLSLstd450Sqrt:
        bound({std::sqrt(std::max(x.low, 0.0)), std::sqrt(std::max(x.high, 0.0))});
        undefined_if(x.low < 0, kFirst);
        break;
      case GLSLstd450InverseSqrt:
        if (!may_be_negative_zero(x)) bound({kLeastPositive, kUnbounded});
        [[fallthrough]];
      case GLSLstd450Log:
      case GLSLstd450Log2: infinite_if(x.low <= 0, kFirst); break;
      case GLSLstd450Asin:
      case GLSLstd450Acos: undefined_if(!a_.is_within(-1, 1), kFirst); break;
      case GLSLstd450Acosh: undefined_if(x.low < 1, kFirst); break;
      case GLSLstd450Atanh: infinite_if(x.low <= -1 || x.high >= 1, kFirst); break;
      case GLSLstd450Atan2:
        undefined_if(a_.may_be(0) && b_.may_be(0), kAllOperands);
        // The sign of a zero chooses between pi and -pi.
        hazard_if(a_.may_be(0) && b_.low < 0, kFirst);
        break;
      default: break;
    }
  }

  void add() {
    if (a_.folds_to(0)) return become(b_);
    if (b_.folds_to(0)) return become(a_);
    bound_sum(b_, anchor_of(b_));
  }

  void subtract() {
    if (b_.folds_to(0)) return become(a_);
    // A driver would negate instead, and the sign of a zero is the sign of its reciprocal.
    hazard_if(a_.folds_to(0) && b_.may_be(0), kFirst);
    if (are_made_equal(a_, b_)) return become_zero_unless(!a_.is_finite(), kAllOperands);
    bound_sum(-Bounds(b_), -anchor_of(b_));
  }

  // Bounds the sum of the first operand and another value. Anchors only narrow bounds that are
  // finite already, since a value without bounds is trusted.
  void bound_sum(Bounds other, Anchor theirs) {
    const Anchor ours = anchor_of(a_);
    Bounds sum = Bounds(a_) + other;
    if (ours.symbol == 0 || ours.symbol != theirs.symbol || ours.is_negated == theirs.is_negated) {
      result_.anchor = a_.high - a_.low > other.high - other.low ? ours + other : theirs + a_;
    } else if (sum.high - sum.low < kHuge) {
      sum = {std::max<double>(sum.low, ours.low + theirs.low),
             std::min<double>(sum.high, ours.high + theirs.high)};
    }
    bound(sum);
    result_.is_round = a_.is_round && b_.is_round;
  }

  void multiply() {
    if (a_.folds_to(0)) return become_zero_unless(!b_.is_finite(), kFirst);
    if (b_.folds_to(0)) return become_zero_unless(!a_.is_finite(), kSecond);
    if (a_.folds_to(1)) return become(b_);
    if (b_.folds_to(1)) return become(a_);
    bound(a_.is_same_value_as(b_) ? magnitude(a_) * magnitude(a_) : Bounds(a_) * b_);
    result_.is_round = a_.is_round && b_.is_round;
  }

  void divide() {
    if (b_.folds_to(1)) return become(a_);
    infinite_if(b_.may_be(0), kSecond);
    if (a_.folds_to(0)) return become_zero_unless(!result_.is_finite(), kFirst);
    bound(Bounds(a_) * reciprocal(b_));
  }

  void mix() {
    // A driver picks its formula by which operands are constants, and infinities tell them apart.
    hazard_if(result_.may_be_infinite, kAllOperands);
    hazard_if((c_.folds_to(0) && b_.may_be_nan) || (c_.folds_to(1) && a_.may_be_nan), kThird);
    if (hazards_ == 0 && c_.folds_to(0)) return become(a_);
    if (hazards_ == 0 && c_.folds_to(1)) return become(b_);
    // Constant ends that are equal, or zero, take the weight out of the formula.
    hazard_if(c_.may_be_nan && (a_.may_be(0) || b_.may_be(0) || overlap(a_, b_)), kFirst | kSecond);
    bound(c_.is_within(0, 1) ? around(a_, b_)
                             : Bounds(a_) * (Bounds(1, 1) + -Bounds(c_)) + Bounds(b_) * c_);
    result_.is_foldable |= are_equal_constants(a_, b_);
  }

  void smooth_step() {
    const bool may_divide_by_zero =
        a_.is_foldable && b_.is_foldable ? overlap(a_, b_) : are_made_equal(a_, b_);
    hazard_if(may_divide_by_zero, kFirst | kSecond);
    // A driver would drop a zero edge from the divisor, whose zero may then change its sign.
    hazard_if((a_.folds_to(0) || b_.folds_to(0)) && overlap(a_, b_), kFirst | kSecond);
    confine({0, 1});
    result_.may_be_nan = false;
  }

  void power() {
    // A float texture may hold the negative numbers that a small whole power would hide.
    const bool may_be_whole = b_.low != b_.high || b_.low == std::trunc(b_.low);
    hazard_if(may_be_whole && (b_.folds_to(1) ? a_.low < 0 : a_.low <= 0), kSecond);
    hazard_if(a_.low <= 0 || !b_.is_finite(), kFirst);
    undefined_if(a_.low < 0, kFirst);
    hazard_if(result_.may_be_nan, kSecond);
    infinite_if(a_.may_be(0) && b_.low <= 0, kSecond);
    if (hazards_ == 0 && b_.folds_to(1)) return become(a_);
    if (hazards_ == 0 && (a_.folds_to(1) || b_.folds_to(0))) return become(constant(1));
    const bool is_fraction = a_.high <= 1 && b_.low >= 0;
    bound({a_.low > 0 ? kLeastPositive : 0, is_fraction ? 1 : kUnbounded});
  }

  // An exponent without bounds is taken to be moderate, or else every Gaussian could overflow.
  void exponential(Bounds exponent) {
    constexpr double kRange = std::numeric_limits<float>::max_exponent - 2;
    infinite_if(exponent.high > kRange && std::isfinite(exponent.high), kFirst);
    const bool may_vanish = exponent.low < -kRange && std::isfinite(exponent.low);
    bound({may_vanish ? 0 : std::exp2(std::max(exponent.low, -kRange)), std::exp2(exponent.high)});
  }

  // A driver knows the signs of many results, and so takes `sqrt(x) >= 0.0` to hold even for a NaN.
  void compare() {
    for (std::size_t i = 0; i < count_; ++i) {
      const Estimate& limit = operands_[i];
      hazard_if(result_.may_be_nan && (limit.low <= 0 || limit.may_be(1)), 1U << i);
    }
  }

  // `min`, `max` and `clamp` drop a NaN. A driver merges nested ones whose limits are constants,
  // which changes the limit that replaces the NaN.
  void choose(Bounds bounds) {
    const auto operands = std::span(operands_).first(count_);
    const bool is_nested = std::ranges::any_of(operands, &Estimate::hides_nan);
    compare();
    hazard_if(is_nested, kAllOperands);
    bound(bounds);
    result_.hides_nan = is_nested || result_.may_be_nan;
    result_.may_be_nan = std::ranges::all_of(operands, &Estimate::may_be_nan);
    result_.may_be_infinite &= bounds.low < -kLargest || bounds.high > kLargest;
    result_.is_round = std::ranges::all_of(operands, &Estimate::is_round);
  }

  void confine(Bounds bounds) {
    bound(bounds);
    result_.may_be_infinite = false;
  }

  void round(Bounds bounds) {
    bound(bounds);
    result_.is_round = true;
  }

  // Rounding keeps a bound's sign, since a bound of zero would announce a division by zero.
  void bound(Bounds bounds) {
    const auto lower = [](double low) {
      if (!(low >= -kHuge)) return -kUnbounded;
      return static_cast<float>(low > 0 ? std::clamp<double>(low, kLeastPositive, kLargest) : low);
    };
    result_.low = lower(bounds.low);
    result_.high = -lower(-bounds.high);
  }

  static Estimate constant(float value) {
    return Estimate::of_constant(std::bit_cast<Word>(value));
  }

  static bool are_equal_constants(const Estimate& a, const Estimate& b) {
    return a.is_foldable && b.is_foldable && a.is_same_value_as(b);
  }

  static bool are_made_equal(const Estimate& a, const Estimate& b) {
    return a.is_same_value_as(b) && (a.is_identity || b.is_identity);
  }

  void become(const Estimate& operand) {
    result_ = operand;
    result_.is_identity = true;
  }

  void become_zero_unless(bool may_be_nan, OperandMask operands) {
    if (!may_be_nan) result_ = constant(0);
    hazard_if(may_be_nan, operands);
    bound({0, 0});
  }

  void hazard_if(bool condition, OperandMask operands) {
    for (std::size_t i = 0; condition && i < count_; ++i) {
      const bool is_needed = operands_[i].is_foldable || are_made_equal(a_, b_);
      if (is_needed) hazards_ |= operands & (1U << i);
    }
  }

  void undefined_if(bool condition, OperandMask operands) {
    hazard_if(condition, operands);
    result_.may_be_nan |= condition && has_evidence(operands);
  }

  void infinite_if(bool condition, OperandMask operands) {
    undefined_if(condition, operands);
    result_.may_be_infinite |= condition && has_evidence(operands);
  }

  // A value without a lower bound is taken to be one that its operation allows. Otherwise nearly
  // every colour might be a NaN, and no effect could be switched off by a factor of zero.
  bool has_evidence(OperandMask operands) const {
    const Estimate& operand = operands == kSecond ? b_ : a_;
    return operand.is_foldable || std::isfinite(operand.low) || operand.high <= 0;
  }

  std::array<Estimate, 3> operands_;
  const Estimate& a_ = operands_[0];
  const Estimate& b_ = operands_[1];
  const Estimate& c_ = operands_[2];
  std::size_t count_;
  Estimate result_;
  OperandMask hazards_ = 0;
};

}  // namespace

Prediction predict(Operation operation, std::span<const Estimate> operands) {
  return Predictor(operation, operands).prediction();
}

bool may_be_miscounted(const Estimate& a, const Estimate& b) {
  const auto is_rounded_counter = [](const Estimate& each) {
    return each.low != each.high && !each.is_round;
  };
  return a.is_foldable && b.is_foldable && (is_rounded_counter(a) || is_rounded_counter(b));
}

}  // namespace halation::spirv
