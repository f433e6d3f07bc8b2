#include "runtime/optimizer/fusion.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "runtime/graph/formats.hpp"
#include "runtime/optimizer/rates.hpp"
#include "runtime/optimizer/rewriter.hpp"
#include "runtime/optimizer/taps.hpp"

namespace halation::runtime::optimizer {
namespace {

bool reads_own_texel(const Formula& formula, Profiles& profiles, const Term& tap) {
  const Access& access = formula.access_of(tap);
  if (access.kind == Access::Kind::Gather || access.texture.sampler.linear ||
      !reads_first_level(formula, tap))
    return false;
  return std::ranges::all_of(kAxes, [&](Axis axis) {
    const std::vector<double> positions = texel_positions(formula, profiles, tap, axis);
    for (std::size_t probe = 0; probe < positions.size(); ++probe) {
      const std::size_t pixel = probe / 2;
      if (std::abs(positions[probe] - 0.5 - static_cast<double>(pixel)) > 0.49) return false;
    }
    return formula[tap[axis]].dependence == 1U << axis && !positions.empty();
  });
}

// A draw to the output has another matrix than an inner pass, and so rounds differently.
bool depends_on_rounding(Formula& formula, Profiles& profiles, const Color& color) {
  Rates rates(formula, profiles);
  return std::ranges::any_of(cone_of(formula, color),
                             [&](TermId id) { return rates.of(id).needs_own_operands; });
}

// The host may move, turn or flip the last draw, which changes its FragCoord and its derivatives.
std::optional<Color> for_output(Formula& formula, Profiles& profiles, const Color& color,
                                Size size) {
  bool has_derivative = false;
  Rewriter rewriter(formula, [&](Rewriter& self, TermId id) {
    const Term& term = formula[id];
    has_derivative |= term.is_derivative();
    if (term.kind != Term::Kind::FragCoord) return self.rebuild(id);
    const TermId length = formula.literal(static_cast<float>(side(size, term.axis)));
    const TermId place = formula.apply(Op::OpFMul, {formula.own_place(size, term.axis), length});
    return formula.apply(Op::OpFAdd,
                         {formula.apply(GLSLstd450Floor, {place}), formula.literal(0.5F)});
  });
  const Color moved = rewriter(color);
  if (has_derivative || depends_on_rounding(formula, profiles, color)) return std::nullopt;
  return moved;
}

bool can_be_imitated(Format format) {
  return channel_count(format) == 4 && format != Format::A2B10G10R10_UNORM_PACK32;
}

TermId rounded(Formula& formula, TermId value, float steps) {
  const TermId scaled = formula.apply(Op::OpFMul, {value, formula.literal(steps)});
  const TermId whole =
      formula.apply(GLSLstd450Floor, {formula.apply(Op::OpFAdd, {scaled, formula.literal(0.5F)})});
  return formula.apply(Op::OpFDiv, {whole, formula.literal(steps)});
}

// Half floats are left unrounded, which only makes the colours more precise. So is sRGB, except in
// its linear part near black, where a reader's gamma turns one step into several.
TermId as_read_back(Formula& formula, TermId value, Format format, Word channel) {
  constexpr float kEndOfLinearPart = 0.0031308F;
  constexpr float kSlopeOfLinearPart = 12.92F;
  if (is_floating_point(format)) return value;
  value = formula.apply(GLSLstd450FClamp, {value, formula.literal(0), formula.literal(1)});
  if (format != Format::R8G8B8A8_SRGB || channel == kAlpha) return rounded(formula, value, 255);
  const TermId is_dark =
      formula.apply(Op::OpFOrdLessThan, Scalar::Bool, {value, formula.literal(kEndOfLinearPart)});
  return formula.select(is_dark, rounded(formula, value, 255 * kSlopeOfLinearPart), value);
}

}  // namespace

std::optional<Color> fuse(Formula& formula, Profiles& profiles, const Shading& reader,
                          bool is_final, const Texture& image, const Color& writer) {
  const Format format = image.image.format;
  if (image.image.size != reader.output.size || !can_be_imitated(format)) return std::nullopt;
  const auto reads_image = [&](const Term& term) {
    return term.kind == Term::Kind::Tap && formula.access_of(term).texture.is_same_image(image);
  };
  // A reader that takes a value apart would show any rounding that is not imitated.
  const bool is_exact = format == Format::R8G8B8A8_UNORM || format == Format::R32G32B32A32_SFLOAT;
  std::unordered_set<TermId> users;
  for (const TermId id : cone_of(formula, reader.color)) {
    const Term& term = formula[id];
    if (reads_image(term) && !reads_own_texel(formula, profiles, term)) return std::nullopt;
    const auto is_user = [&](TermId operand) { return users.contains(operand); };
    if (!reads_image(term) && std::ranges::none_of(term.operands(), is_user)) continue;
    if (!is_exact && (is_rounding(term) || is_periodic(term))) return std::nullopt;
    users.insert(id);
  }
  const std::optional<Color> written =
      is_final ? for_output(formula, profiles, writer, reader.output.size) : writer;
  if (!written) return std::nullopt;
  Rewriter rewriter(formula, [&](Rewriter& self, TermId id) {
    const Term& term = formula[id];
    if (term.kind != Term::Kind::Channel || !reads_image(formula[term[0]])) return self.rebuild(id);
    return as_read_back(formula, written->at(term.detail), format, term.detail);
  });
  return rewriter(reader.color);
}

std::optional<Color> fuse_with_blit(Formula& formula, Profiles& profiles,
                                    const Shading& last_pass) {
  const auto [role, size, format, levels, texture] = last_pass.output;
  std::optional<Color> color =
      can_be_imitated(format) ? for_output(formula, profiles, last_pass.color, size) : std::nullopt;
  if (!color) return std::nullopt;
  for (Word i = 0; i < color->size(); ++i)
    color->at(i) = as_read_back(formula, color->at(i), format, i);
  return color;
}

}  // namespace halation::runtime::optimizer
