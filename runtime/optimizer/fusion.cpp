#include "runtime/optimizer/fusion.hpp"

#include <algorithm>
#include <cmath>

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

// The host may move, turn or flip the last draw, which changes its rounding and its FragCoord.
bool may_move_to_output(Formula& formula, Profiles& profiles, const Color& writer) {
  Rates rates(formula, profiles);
  return std::ranges::none_of(cone_of(formula, writer), [&](TermId id) {
    return formula[id].kind == Term::Kind::FragCoord || rates.of(id).needs_own_operands;
  });
}

// Half floats and sRGB are left unrounded, which only makes the colours more precise.
TermId as_read_back(Formula& formula, TermId value, Format format) {
  if (is_floating_point(format)) return value;
  value = formula.apply(GLSLstd450FClamp, {value, formula.literal(0), formula.literal(1)});
  if (format == Format::R8G8B8A8_SRGB) return value;
  const TermId steps = formula.literal(255);
  const TermId scaled = formula.apply(Op::OpFMul, {value, steps});
  const TermId rounded = formula.apply(GLSLstd450Floor, {formula.apply(Op::OpFAdd, {scaled, formula.literal(0.5F)})});
  return formula.apply(Op::OpFDiv, {rounded, steps});
}

}  // namespace

std::optional<Color> fuse(Formula& formula, Profiles& profiles, const Shading& reader,
                          bool is_final, const Texture& image, const Color& writer) {
  const Format format = image.image.format;
  if (image.image.size != reader.output.size || channel_count(format) != 4 ||
      format == Format::A2B10G10R10_UNORM_PACK32)
    return std::nullopt;
  const auto reads_image = [&](const Term& term) {
    return term.kind == Term::Kind::Tap && formula.access_of(term).texture.is_same_image(image);
  };
  for (const TermId id : cone_of(formula, reader.color)) {
    if (reads_image(formula[id]) && !reads_own_texel(formula, profiles, formula[id]))
      return std::nullopt;
  }
  if (is_final && !may_move_to_output(formula, profiles, writer)) return std::nullopt;
  Rewriter rewriter(formula, [&](Rewriter& self, TermId id) {
    const Term& term = formula[id];
    if (term.kind != Term::Kind::Channel || !reads_image(formula[term[0]])) return self.rebuild(id);
    return as_read_back(formula, writer.at(term.detail), format);
  });
  return rewriter(reader.color);
}

}  // namespace halation::runtime::optimizer
