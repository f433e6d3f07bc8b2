// A domain says what a table has an entry for, and so which terms the table can hold.
#pragma once

#include "runtime/optimizer/rates.hpp"
#include "runtime/optimizer/rewriter.hpp"

namespace halation::runtime::optimizer {

/// Counts cells along each axis.
using Shift = std::array<std::int32_t, 2>;

class Domain {
 public:
  /// Returns the smallest domain that can hold a term of a draw of this size, and the domain of the
  /// texels that the term is a function of. Either may be missing.
  static std::vector<Domain> for_term(Formula& formula, Rates& rates, TermId id, Size draw);

  bool operator==(const Domain& other) const;

  /// Returns whether its tables are drawn in every frame.
  bool changes() const { return changes_; }
  /// Returns what an entry stands for, such as "texel".
  std::string_view name() const;
  /// Returns the size of a table that is also read this many cells further on.
  Size size(Shift margin = {}) const;
  Wrap wrap() const { return texels_ ? texels_->sampler.wrap : Wrap::ClampToEdge; }

  bool can_hold(TermId id);
  /// Returns the offset of the first cell that a term reads. Terms that differ only in this shift
  /// can share a channel.
  Shift shift_of(TermId id);

  /// Returns a rewriter that gives each term's value in a draw of the table, for an entry `shift`
  /// cells earlier.
  Rewriter writer(Size table, Shift shift) const;
  /// Returns the tap with which the pass reads a term from a table. `reader` copies the pass.
  TermId read(const Texture& table, TermId id, Shift shift, Rewriter& reader) const;

 private:
  using Offsets = std::array<std::optional<std::int32_t>, 2>;

  Domain(Formula& formula, Rates& rates, Size draw, bool changes);

  std::optional<Axis> axis_of(const std::optional<GridStep>& step) const;
  const Offsets& least_offsets(TermId id);
  TermId write_step(Rewriter& writer, TermId id, Size table, Shift shift) const;
  bool has_rate_for(TermId id) const;
  bool keeps_border(TermId id);

  Formula* formula_;
  Rates* rates_;
  Size draw_;
  bool changes_;
  Evaluator at_border_;
  std::array<AxisRate, 2> axes_{};
  std::optional<Texture> texels_;  // If this is set, a table has an entry for each of its texels.
  std::unordered_map<TermId, Offsets> offsets_;
};

}  // namespace halation::runtime::optimizer
