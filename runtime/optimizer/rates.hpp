// A term's rate says how often its value changes across a draw: never, with each cell of the source
// or with each pixel, for each axis. A table can hold a term if it has an entry for each change.
#pragma once

#include <map>

#include "runtime/optimizer/profiles.hpp"

namespace halation::runtime::optimizer {

/// A whole number that steps along one axis, such as the source's column. Numbers that differ by a
/// constant share a grid.
struct Grid {
  Axis axis = 0;
  std::uint32_t cells = 0;
  /// Some pixel's centre is on the edge between two cells, so only the pass itself knows its cell.
  bool has_ties = false;
  TermId index = 0;  ///< This float is the pixel's cell, plus `first`.
  std::int32_t first = 0;
};

/// Says that a whole number is the pixel's cell in a grid, plus an offset.
struct GridStep {
  std::uint32_t grid = 0;
  std::int32_t offset = 0;
};

struct AxisRate {
  enum class Kind : std::uint8_t {
    Never,
    EachCell,
    EachPixel,
    /// The errors of interpolation may decide the value, so another draw may compute another one.
    Unrepeatable,
  };

  Kind kind = Kind::Never;
  std::uint32_t grid = 0;  ///< For EachCell.

  auto operator<=>(const AxisRate&) const = default;
};

struct TermRate {
  std::array<AxisRate, 2> axes{};
  /// The errors of interpolation do not reach the value, since a rounding has absorbed them.
  bool is_exact = true;
  /// The term comes from a rounding of the position, so its values may recur in every cell.
  bool recurs = false;
  /// The term may step if those errors change, so the pass must go on computing its operands.
  bool needs_own_operands = false;
  /// The term is a function of this unfiltered tap, and of nothing else that depends on the pixel.
  std::optional<TermId> texel{};
  /// For a rounding, the first says what it equals. For a tap, each is one of its texel's indices.
  std::array<std::optional<GridStep>, 2> steps{};
};

class Rates {
 public:
  Rates(Formula& formula, Profiles& profiles) : formula_(formula), profiles_(profiles) {}

  /// A grid takes its index from the first term that needs the grid, so ask in the order of ids.
  const TermRate& of(TermId id);
  const Grid& grid(std::uint32_t number) const { return grids_[number]; }

  /// Returns whether a value of one rate is constant wherever a value of the other is.
  bool fits(AxisRate rate, AxisRate room) const;

 private:
  TermRate compute(TermId id);
  TermRate combine(std::span<const TermId> operands);
  void widen(TermRate& rate, const TermRate& other) const;
  TermRate of_discontinuity(TermId id);
  TermRate of_tap(TermId id);
  TermRate of_coordinate(const Term& tap, Axis axis);
  TermRate of_index(Axis axis, const std::vector<double>& positions, const TermRate& operand,
                    TermId tie, const std::function<TermId()>& make_index);

  Formula& formula_;
  Profiles& profiles_;
  std::unordered_map<TermId, TermRate> known_;
  std::vector<Grid> grids_;
  std::vector<std::vector<std::int32_t>> cells_;  // Each grid's cell at each probe.
  Terms ties_;                                    // Each grid's tied rounding, or 0.
};

}  // namespace halation::runtime::optimizer
