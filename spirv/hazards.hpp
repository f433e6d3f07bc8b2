// Finds where a constant operand could change a result. A driver applies rules to a constant that
// it cannot apply to a uniform, such as `x * 0 = 0` and `pow(x, 2) = x * x`. These rules are wrong
// for a NaN, an infinity or a negative base, and a division by a constant zero may give anything.
#pragma once

#include <span>

#include "spirv/arithmetic.hpp"
#include "spirv/estimate.hpp"

namespace halation::spirv {

/// Bit N stands for operand N.
using OperandMask = unsigned;
inline constexpr OperandMask kAllOperands = ~0U;

struct Prediction {
  Estimate result;
  OperandMask hazards = 0;  ///< The operands that must reach the driver as run-time values.
};

/// Predicts one component of a result, from that component of each operand.
Prediction predict(Operation operation, std::span<const Estimate> operands);

/// Returns whether a loop that tests these floats may run another number of times once the driver
/// knows them. A driver counts the rounds by multiplying, which rounds differently from adding.
bool may_be_miscounted(const Estimate& a, const Estimate& b);

}  // namespace halation::spirv
