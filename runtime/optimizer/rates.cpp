#include "runtime/optimizer/rates.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/optimizer/taps.hpp"

namespace halation::runtime::optimizer {
namespace {

using Kind = AxisRate::Kind;

// A grid with more cells than this for each pixel could hardly save work.
constexpr double kFinestGrid = 0.75;
// A float holds such an index, and its texel's centre, with room to spare.
constexpr double kLargestIndex = 1 << 16;
// A sampler works in steps of 1/256 of a texel.
constexpr double kSamplerStep = 1.0 / 256;

TermRate unrepeatable(TermRate rate) {
  for (AxisRate& axis : rate.axes) {
    if (axis.kind != Kind::Never) axis = {Kind::Unrepeatable};
  }
  rate.is_exact = false;
  rate.needs_own_operands = true;
  return rate;
}

bool straddle_edges(const std::vector<double>& positions) {
  for (std::size_t probe = 0; probe + 1 < positions.size(); probe += 2) {
    if (std::floor(positions[probe]) != std::floor(positions[probe + 1])) return true;
  }
  return false;
}

bool are_clear_of_edges(const std::vector<double>& positions) {
  return std::ranges::all_of(positions, [](double position) {
    return std::abs(position - std::round(position)) > kSamplerStep;
  });
}

}  // namespace

const TermRate& Rates::of(TermId id) {
  const auto found = known_.find(id);
  return found != known_.end() ? found->second : known_.emplace(id, compute(id)).first->second;
}

bool Rates::fits(AxisRate rate, AxisRate room) const {
  if (rate.kind == Kind::Never || rate == room) return rate.kind != Kind::Unrepeatable;
  return rate.kind == Kind::EachCell && room.kind == Kind::EachPixel && !grids_[rate.grid].has_ties;
}

void Rates::widen(TermRate& rate, const TermRate& other) const {
  rate.is_exact &= other.is_exact;
  rate.recurs |= other.recurs;
  for (const Axis axis : kAxes) {
    AxisRate& ours = rate.axes.at(axis);
    const AxisRate theirs = other.axes.at(axis);
    if (fits(theirs, ours)) continue;
    const AxisRate pixel{Kind::EachPixel};
    ours = fits(ours, theirs)                         ? theirs
           : fits(ours, pixel) && fits(theirs, pixel) ? pixel
                                                      : AxisRate{Kind::Unrepeatable};
  }
}

TermRate Rates::combine(std::span<const TermId> operands) {
  TermRate rate;
  bool has_one_texel = true;
  for (const TermId operand : operands) {
    const TermRate& other = of(operand);
    widen(rate, other);
    if (!formula_[operand].depends_on(Term::kX | Term::kY)) continue;
    has_one_texel &= other.texel && (!rate.texel || rate.texel == other.texel);
    rate.texel = other.texel;
  }
  if (!has_one_texel) rate.texel.reset();
  return rate;
}

// Returns the rate of the whole parts of `positions`. `tie` is the term whose rounding has ties.
TermRate Rates::of_index(Axis axis, const std::vector<double>& positions, const TermRate& operand,
                         TermId tie, const std::function<TermId()>& make_index) {
  TermRate rate{.recurs = true};
  rate.axes.at(axis) = {Kind::EachPixel};
  const bool has_ties = straddle_edges(positions);
  const auto [least, most] = std::ranges::minmax(positions);
  const double count = std::floor(most) - std::floor(least) + 1;
  const bool is_in_grid = operand.axes.at(axis).kind == Kind::EachCell;
  if (std::max(-least, most) > kLargestIndex ||
      2 * count > kFinestGrid * static_cast<double>(positions.size()))
    return is_in_grid ? operand : has_ties ? unrepeatable(rate) : rate;

  const auto first = static_cast<std::int32_t>(std::floor(least));
  std::vector<std::int32_t> cells;
  for (const double position : positions)
    cells.push_back(static_cast<std::int32_t>(std::floor(position)) - first);
  std::uint32_t number = is_in_grid ? operand.axes.at(axis).grid : 0;
  if (is_in_grid && cells != cells_[number]) return operand;
  const auto is_same_grid = [&] {
    return grids_[number].axis == axis && ties_[number] == tie && cells_[number] == cells;
  };
  while (!is_in_grid && number < grids_.size() && !is_same_grid()) ++number;
  if (number == grids_.size()) {
    grids_.push_back({axis, static_cast<std::uint32_t>(count), has_ties, make_index(), first});
    cells_.push_back(std::move(cells));
    ties_.push_back(tie);
  }
  rate.axes.at(axis) = {Kind::EachCell, number};
  rate.steps[0] = {number, first};
  rate.needs_own_operands = has_ties;
  return rate;
}

TermRate Rates::of_discontinuity(TermId id) {
  const Term& term = formula_[id];
  TermRate rate = combine(term.operands());

  // Another rounding error moves an edge in a picture's colours no more than a driver's update
  // does.
  if (term.depends_on(Term::kTextures) || !term.depends_on(Term::kX | Term::kY)) return rate;
  const Profile* const profile = profiles_.of(id);
  if (profile != nullptr && is_rounding(term)) {
    std::vector<double> indices;
    for (const Word bits : profile->probes) {
      indices.push_back(term.type == Scalar::Float ? double{std::bit_cast<float>(bits)}
                                                   : static_cast<std::int32_t>(bits));
    }
    return of_index(profile->axis, indices, rate, profiles_.has_ties(id) ? id : 0, [&] {
      return term.type == Scalar::Float ? id
                                        : formula_.apply(Op::OpConvertSToF, Scalar::Float, {id});
    });
  }
  if (rate.is_exact) return rate;
  // Without a profile, a comparison of smooth values can only tie along a line, but other terms can
  // tie in every cell.
  if (profile != nullptr ? profiles_.has_ties(id)
                         : rate.recurs || is_periodic(term) || is_rounding(term))
    return unrepeatable(rate);
  rate.is_exact = !is_periodic(term);
  rate.recurs |= is_periodic(term);
  return rate;
}

TermRate Rates::of_coordinate(const Term& tap, Axis axis) {
  const Access& access = formula_.access_of(tap);
  const Term& coordinate = formula_[tap[axis]];
  TermRate rate = combine(tap.operands().subspan(axis, 1));
  if (!coordinate.depends_on(Term::kX | Term::kY)) return rate;
  const std::vector<double> positions = texel_positions(formula_, profiles_, tap, axis);
  const bool is_gather = access.kind == Access::Kind::Gather;
  if (!is_gather && access.texture.sampler.linear && !are_centred(positions)) return rate;
  const bool is_unproven = is_gather || positions.empty() || !reads_first_level(formula_, tap);
  if (is_unproven ||
      (!are_clear_of_edges(positions) && (rate.is_exact || straddle_edges(positions))))
    return rate.is_exact || coordinate.depends_on(Term::kTextures) ? rate : unrepeatable(rate);
  return of_index(coordinate.depends_on(Term::kY) ? 1 : 0, positions, rate, 0, [&] {
    const auto length = static_cast<float>(side(access.texture.image.size, axis));
    const TermId texel =
        access.kind == Access::Kind::Fetch
            ? formula_.apply(Op::OpConvertSToF, Scalar::Float, {tap[axis]})
            : formula_.apply(GLSLstd450Floor,
                             {formula_.apply(Op::OpFMul, {tap[axis], formula_.literal(length)})});
    return formula_.apply(Op::OpFAdd,
                          {texel, formula_.literal(static_cast<float>(access.offset.at(axis)))});
  });
}

TermRate Rates::of_tap(TermId id) {
  const Term& tap = formula_[id];
  const Access& access = formula_.access_of(tap);
  TermRate rate = combine(tap.operands().subspan(2));
  for (const Axis axis : kAxes) {
    const TermRate coordinate = of_coordinate(tap, axis);
    widen(rate, coordinate);
    rate.needs_own_operands |= coordinate.needs_own_operands;
    rate.steps.at(axis) = coordinate.steps[0];
  }
  const bool is_one_texel = access.kind == Access::Kind::Fetch ||
                            (access.kind == Access::Kind::Sample && !access.texture.sampler.linear);
  rate.texel.reset();
  if (is_one_texel && access.texture.has_known_size && reads_first_level(formula_, tap))
    rate.texel = id;
  return rate;
}

TermRate Rates::compute(TermId id) {
  const Term& term = formula_[id];
  if (takes_derivatives(formula_, term)) {
    TermRate rate = combine(term.operands());
    rate.texel.reset();
    return unrepeatable(rate);
  }
  if (term.kind == Term::Kind::Tap) return of_tap(id);
  if (is_discontinuous(term)) return of_discontinuity(id);
  if (!term.operands().empty()) return combine(term.operands());
  TermRate rate;
  for (const Axis axis : kAxes) {
    if (term.depends_on(1U << axis)) rate.axes.at(axis) = {Kind::EachPixel};
  }
  rate.is_exact = term.kind != Term::Kind::Varying || !term.depends_on(Term::kX | Term::kY);
  return term.kind == Term::Kind::FragCoord && term.detail == 0 ? unrepeatable(rate) : rate;
}

}  // namespace halation::runtime::optimizer
