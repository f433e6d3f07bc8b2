#pragma once

#include <cstdint>
#include <functional>
#include <utility>

namespace halation::runtime::optimizer {

/// Limits the optimiser's work. It counts steps rather than time, so that every machine gives the
/// same result.
class Budget {
 public:
  Budget(std::uint64_t steps, std::function<bool()> is_cancelled)
      : left_(steps), is_cancelled_(std::move(is_cancelled)) {}

  /// Returns false once the budget is spent, or the work is cancelled. A step takes a few
  /// nanoseconds.
  bool spend(std::uint64_t steps) {
    left_ = steps < left_ && !is_cancelled_() ? left_ - steps : 0;
    return left_ > 0;
  }
  bool is_spent() const { return left_ == 0; }
  std::uint64_t left() const { return left_; }

 private:
  std::uint64_t left_;
  std::function<bool()> is_cancelled_;
};

}  // namespace halation::runtime::optimizer
