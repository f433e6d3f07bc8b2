// What is known of a shader's values before it runs.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "spirv/estimate.hpp"

namespace halation::spirv {

/// A scalar's bits, a scalar's estimate, or a list of parts of which some may be unknown. A value
/// never changes, so a changed copy shares the parts that stay.
enum class Value : std::uint32_t { Unknown };

class KnownValues {
 public:
  Value scalar(Word bits);
  Value scalar(const Estimate& estimate);
  Value composite(std::span<const Value> parts);

  /// Returns nothing unless the value is a known scalar.
  std::optional<Word> bits(Value value) const;
  /// Returns an estimate that holds for every scalar in the value.
  Estimate estimate(Value value) const;
  /// Returns the value with an estimate in place of each known scalar.
  Value estimated(Value value);
  /// Returns the length of a composite's list. Any later parts are unknown.
  Word size(Value value) const { return cells_[static_cast<Word>(value)]; }
  Value part(Value whole, Word index) const;

  /// A path is a composite of indices, each of which leads one level further into `whole`.
  Value extract(Value whole, Value path, Word depth = 0);
  /// Returns a copy of `whole` with `new_part` at the path's end. An unknown index might select
  /// any part.
  Value insert(Value whole, Value path, Value new_part, Word depth = 0);

  /// Returns what two values have in common, which is `a` itself if `b` agrees with all of it.
  /// Scalars that differ give an estimate, by `combine`.
  Value meet(Value a, Value b, decltype(either)& combine = either);

  /// Returns a measure of the time and memory that have been spent.
  std::size_t work() const { return cells_.size() + comparisons_; }

 private:
  // A value is the position of its count of parts, which the parts follow. A scalar's count is 0.
  // The position of its estimate follows, or else 0 and its bits.
  std::vector<Word> cells_{0};
  std::vector<Estimate> estimates_{{}};
  mutable std::size_t comparisons_ = 0;
};

}  // namespace halation::spirv
