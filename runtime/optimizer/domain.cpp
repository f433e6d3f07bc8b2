#include "runtime/optimizer/domain.hpp"

#include <algorithm>

#include "presets/formats.hpp"

namespace halation::runtime::optimizer {
namespace {

using Kind = AxisRate::Kind;

// A table that is drawn in every frame must have clearly fewer pixels than its reader.
constexpr double kLargestChangingShare = 0.7;

}  // namespace

Domain::Domain(Formula& formula, Rates& rates, Size draw, bool changes)
    : formula_(&formula),
      rates_(&rates),
      draw_(draw),
      changes_(changes),
      at_border_(formula, [&formula](TermId id) -> std::optional<Word> {
        const bool is_texel =
            formula[id].kind == Term::Kind::Channel && formula[id].depends_on(Term::kX | Term::kY);
        return is_texel ? std::optional<Word>(0) : std::nullopt;
      }) {}

std::vector<Domain> Domain::for_term(Formula& formula, Rates& rates, TermId id, Size draw) {
  const TermRate& rate = rates.of(id);
  std::vector domains(1, Domain(formula, rates, draw, formula[id].depends_on(Term::kTime)));
  if (rate.texel) {
    Domain of_texels = domains.front();
    of_texels.texels_ = formula.access_of(formula[*rate.texel]).texture;
    domains.push_back(std::move(of_texels));
  }
  Domain& of_axes = domains.front();
  of_axes.axes_ = rate.axes;
  // A table that is drawn once may as well have an entry for each pixel, which is quicker to find.
  for (AxisRate& axis : of_axes.axes_) {
    const bool is_line = std::ranges::count(rate.axes, AxisRate{}) == 1;
    if (is_line && axis.kind == Kind::EachCell && rates.fits(axis, {Kind::EachPixel}))
      axis = {Kind::EachPixel};
  }
  std::erase_if(domains, [&](const Domain& each) {
    return !each.has_rate_for(id) ||
           (each.changes_ && area(each.size()) > kLargestChangingShare * area(draw));
  });
  return domains;
}

bool Domain::operator==(const Domain& other) const {
  return changes_ == other.changes_ && axes_ == other.axes_ && texels_ == other.texels_;
}

std::string_view Domain::name() const {
  constexpr std::string_view kNames[3][3] = {
      {"frame", "source row", "row"},
      {"source column", "source cell", "source column and row"},
      {"column", "column and source row", "pixel"}};
  return texels_ ? "texel" : kNames[spirv::word(axes_[0].kind)][spirv::word(axes_[1].kind)];
}

Size Domain::size(Shift margin) const {
  if (texels_) return texels_->image.size;
  const auto length = [&](Axis axis) -> std::uint32_t {
    const auto [kind, grid] = axes_.at(axis);
    if (kind != Kind::EachCell) return kind == Kind::Never ? 1 : side(draw_, axis);
    return rates_->grid(grid).cells + static_cast<std::uint32_t>(margin.at(axis));
  };
  return {length(0), length(1)};
}

// A table's border is zero, like the texture's. So the function of the border must be zero too.
bool Domain::keeps_border(TermId id) {
  const Term& tap = (*formula_)[rates_->of(id).texel.value()];
  const Access& access = formula_->access_of(tap);
  if (access.texture.sampler.wrap != Wrap::ClampToBorder && access.kind != Access::Kind::Fetch)
    return true;
  return presets::has_alpha(access.texture.image.format) && at_border_(id) == 0;
}

bool Domain::can_hold(TermId id) { return has_rate_for(id) && (!texels_ || keeps_border(id)); }

bool Domain::has_rate_for(TermId id) const {
  const Term& term = (*formula_)[id];
  const TermRate& rate = rates_->of(id);
  const bool is_storable = term.type == Scalar::Float || term.type == Scalar::Bool;
  if (!is_storable || term.kind < Term::Kind::Channel || term.depends_on(Term::kTime) != changes_)
    return false;
  if (!texels_) return rates_->fits(rate.axes[0], axes_[0]) && rates_->fits(rate.axes[1], axes_[1]);
  return rate.texel && formula_->access_of((*formula_)[*rate.texel]).texture == *texels_;
}

// Returns the table's axis that has an entry for each cell of a step's grid.
std::optional<Axis> Domain::axis_of(const std::optional<GridStep>& step) const {
  if (!step) return std::nullopt;
  const Axis axis = rates_->grid(step->grid).axis;
  return axes_.at(axis) == AxisRate{Kind::EachCell, step->grid} ? std::optional(axis)
                                                                : std::nullopt;
}

const Domain::Offsets& Domain::least_offsets(TermId id) {
  if (const auto known = offsets_.find(id); known != offsets_.end()) return known->second;
  Offsets least;
  const auto include = [&](Axis axis, std::optional<std::int32_t> offset) {
    if (offset) least.at(axis) = std::min(*offset, least.at(axis).value_or(*offset));
  };
  const std::span operands = (*formula_)[id].operands();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::optional<GridStep> step = i < 2 ? rates_->of(id).steps.at(i) : std::nullopt;
    if (const std::optional<Axis> axis = axis_of(step); axis && step) {
      include(*axis, step->offset);
    } else {
      for (const Axis each : kAxes) include(each, least_offsets(operands[i]).at(each));
    }
  }
  return offsets_[id] = least;
}

Shift Domain::shift_of(TermId id) {
  const Offsets& least = least_offsets(id);
  return {least[0].value_or(0), least[1].value_or(0)};
}

// A whole number that steps with a grid comes from the table's own position.
TermId Domain::write_step(Rewriter& writer, TermId id, Size table, Shift shift) const {
  Formula& formula = *formula_;
  const Term& term = formula[id];
  const auto& steps = rates_->of(id).steps;
  const auto index = [&](std::size_t i, Scalar type, float more) {
    const Axis axis = axis_of(steps.at(i)).value();
    const auto offset = static_cast<float>(steps.at(i).value().offset - shift.at(axis));
    const TermId centre = formula.coordinate(Term::Kind::FragCoord, axis, side(table, axis));
    const TermId value = formula.apply(Op::OpFAdd, {centre, formula.literal(offset - 0.5F + more)});
    if (type == Scalar::Float) return value;
    return formula.apply(type == Scalar::Int ? Op::OpConvertFToS : Op::OpConvertFToU, type,
                         {value});
  };
  if (term.kind != Term::Kind::Tap) return index(0, term.type, 0);
  const Access& access = formula.access_of(term);
  Terms operands;
  for (std::size_t i = 0; i < term.operand_count; ++i) {
    if (i >= 2 || !axis_of(steps.at(i))) {
      operands.push_back(writer(term[i]));
      continue;
    }
    const auto offset = static_cast<float>(access.offset.at(i));
    const auto length = static_cast<float>(side(access.texture.image.size, static_cast<Axis>(i)));
    operands.push_back(access.kind == Access::Kind::Fetch
                           ? index(i, formula[term[i]].type, -offset)
                           : formula.apply(Op::OpFMul, {index(i, Scalar::Float, 0.5F - offset),
                                                        formula.literal(1 / length)}));
  }
  return formula.tap(access, operands);
}

Rewriter Domain::writer(Size table, Shift shift) const {
  return {*formula_, [this, table, shift](Rewriter& self, TermId id) {
            const TermRate& rate = rates_->of(id);
            if (axis_of(rate.steps[0]) || axis_of(rate.steps[1]))
              return write_step(self, id, table, shift);
            if (!texels_ || rate.texel != id || !(*formula_)[id].depends_on(Term::kX | Term::kY))
              return self.rebuild(id);
            Access access{*texels_};
            access.texture.sampler = {};
            return formula_->tap(
                access, std::array{formula_->own_place(table, 0), formula_->own_place(table, 1)});
          }};
}

TermId Domain::read(const Texture& table, TermId id, Shift shift, Rewriter& reader) const {
  Formula& formula = *formula_;
  if (texels_) {
    const Term& tap = formula[rates_->of(id).texel.value()];
    Access access = formula.access_of(tap);
    access.texture = table;
    Terms operands;
    for (const TermId operand : tap.operands()) operands.push_back(reader(operand));
    return formula.tap(access, operands);
  }
  const auto coordinate = [&](Axis axis) {
    const auto [kind, number] = axes_.at(axis);
    if (kind != Kind::EachCell)
      return kind == Kind::Never ? formula.literal(0.5F) : formula.own_place(draw_, axis);
    const Grid& grid = rates_->grid(number);
    const auto length = static_cast<float>(side(table.image.size, axis));
    const float start = (static_cast<float>(shift.at(axis) - grid.first) + 0.5F) / length;
    const TermId scaled = formula.apply(Op::OpFMul, {grid.index, formula.literal(1 / length)});
    return formula.apply(Op::OpFAdd, {scaled, formula.literal(start)});
  };
  return formula.tap({table}, std::array{coordinate(0), coordinate(1)});
}

}  // namespace halation::runtime::optimizer
