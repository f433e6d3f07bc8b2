// What is known of a shader's values before it runs.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "halation/spirv.hpp"

namespace halation::spirv {

/// A scalar's bits, or a list of parts of which some may be unknown. A value never changes, so a
/// changed copy shares the parts that stay.
enum class Value : std::uint32_t { Unknown };

class KnownValues {
 public:
  Value scalar(Word bits);
  Value composite(std::span<const Value> parts);

  /// Returns nothing unless the value is a known scalar.
  std::optional<Word> bits(Value value) const;
  /// Returns the length of a composite's list. Any later parts are unknown.
  Word size(Value value) const { return cells_[static_cast<Word>(value)]; }
  Value part(Value whole, Word index) const;

  /// A path is a composite of indices, each of which leads one level further into `whole`.
  Value extract(Value whole, Value path) const;
  /// Returns a copy of `whole` with `new_part` at the path's end. All that an unknown index might
  /// select becomes unknown.
  Value insert(Value whole, Value path, Value new_part, Word depth = 0);

  /// Returns what two values have in common, which is `a` itself if `b` agrees with all of it.
  Value meet(Value a, Value b);

  /// Returns a measure of the time and memory that have been spent.
  std::size_t work() const { return cells_.size() + comparisons_; }

 private:
  // A value is the position of its count of parts, which the parts follow. A scalar's count is 0,
  // and its bits follow.
  std::vector<Word> cells_{0};
  std::size_t comparisons_ = 0;
};

}  // namespace halation::spirv
