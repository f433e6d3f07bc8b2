#include "runtime/optimizer/folding.hpp"

#include <algorithm>
#include <cmath>

#include "presets/formats.hpp"
#include "runtime/graph/formats.hpp"
#include "runtime/optimizer/rewriter.hpp"
#include "runtime/optimizer/taps.hpp"

namespace halation::runtime::optimizer {
namespace {

std::optional<float> as_normalized(float value, float steps) {
  const float scaled = std::clamp(value, 0.0F, 1.0F) * steps;
  // Direct3D lets a value that is within 0.1 of halfway round in either direction.
  if (!(std::abs(scaled - std::round(scaled)) < 0.39F)) return std::nullopt;
  return std::round(scaled) / steps;
}

std::optional<float> as_half(float value) {
  constexpr float kLeastNormal = 0x1p-14F;
  constexpr float kLargest = 65504;
  constexpr int kDigits = 11;
  if (value != 0 && !(std::abs(value) >= kLeastNormal && std::abs(value) <= kLargest))
    return std::nullopt;
  int exponent = 0;
  const float digits = std::ldexp(std::frexp(value, &exponent), kDigits);
  return std::ldexp(std::round(digits), exponent - kDigits);
}

// The texels that a tap may read along one axis.
struct Reach {
  std::size_t first = 0;
  std::size_t last = 0;
};

// Returns nothing if the tap may leave the image.
std::optional<Reach> reach_of(const Formula& formula, Profiles& profiles, const Term& tap,
                              Axis axis) {
  const Access& access = formula.access_of(tap);
  const std::vector<double> positions = texel_positions(formula, profiles, tap, axis);
  if (positions.empty() || !reads_first_level(formula, tap)) return std::nullopt;
  const bool is_wide = access.texture.sampler.linear || access.kind == Access::Kind::Gather;
  const double radius = is_wide ? 0.5 : 1.0 / 256;
  const auto [least, most] = std::ranges::minmax(positions);
  if (least - radius < 0 || most + radius >= side(access.texture.image.size, axis))
    return std::nullopt;
  return Reach{static_cast<std::size_t>(least - radius), static_cast<std::size_t>(most + radius)};
}

// Returns the bits of a pass's channel, if they are the same in every texel that a tap may read.
std::optional<Word> common_bits(Profiles& profiles, TermId written,
                                const std::array<std::optional<Reach>, 2>& reaches) {
  constexpr std::size_t kWidestReach = 3;
  if (const Profile* const profile = profiles.of(written)) {
    std::span probes(profile->probes);
    if (const std::optional<Reach> reach = reaches.at(profile->axis);
        reach && !profile->is_constant())
      probes = probes.subspan(2 * reach->first, 2 * (reach->last - reach->first + 1));
    const bool is_same = std::ranges::count(probes, probes.front()) == std::ssize(probes);
    return is_same ? std::optional(probes.front()) : std::nullopt;
  }
  const auto& [columns, rows] = reaches;
  if (!columns || !rows ||
      std::max(columns->last - columns->first, rows->last - rows->first) >= kWidestReach)
    return std::nullopt;
  const std::optional<Word> bits = profiles.at(written, {2 * columns->first, 2 * rows->first});
  for (std::size_t x = 2 * columns->first; bits && x < 2 * columns->last + 2; ++x) {
    for (std::size_t y = 2 * rows->first; y < 2 * rows->last + 2; ++y) {
      if (profiles.at(written, {x, y}) != bits) return std::nullopt;
    }
  }
  return bits;
}

std::optional<float> constant_channel(const Formula& formula, Profiles& profiles, const Term& read,
                                      const PassColors& earlier) {
  const Term& tap = formula[read[0]];
  const Access& access = formula.access_of(tap);
  const Texture& texture = access.texture;
  const auto writer = earlier.find(texture.source.index);
  if (texture.source.kind != TextureSource::Kind::PassOutput || writer == earlier.end())
    return std::nullopt;
  const Word channel = access.kind == Access::Kind::Gather ? access.gathered_channel : read.detail;
  const std::array reaches{reach_of(formula, profiles, tap, 0),
                           reach_of(formula, profiles, tap, 1)};
  const std::optional<Word> bits = common_bits(profiles, writer->second.at(channel), reaches);
  if (!bits) return std::nullopt;
  const auto value = as_stored(std::bit_cast<float>(*bits), texture.image.format, channel);
  const bool may_read_outside =
      !(reaches[0] && reaches[1]) &&
      (texture.sampler.wrap == Wrap::ClampToBorder || access.kind == Access::Kind::Fetch);
  return may_read_outside && value != 0 ? std::nullopt : value;
}

bool has_one_outcome(Profiles& profiles, TermId id) {
  const Profile* const profile = profiles.of(id);
  return profile != nullptr &&
         std::ranges::count(profile->probes, profile->probes.front()) ==
             std::ssize(profile->probes) &&
         !profiles.has_ties(id);
}

Rewriter simplifier(Formula& formula, Profiles& profiles, const PassColors* earlier) {
  const auto simplify_term = [&formula, &profiles, earlier](Rewriter& self, TermId original) {
    const TermId id = self.rebuild(original);
    const Term& term = formula[id];
    if (term.kind == Term::Kind::Tap) return with_cheapest_sampler(formula, profiles, id);
    if (earlier == nullptr) return id;
    if (term.kind == Term::Kind::Channel) {
      const std::optional<float> value = constant_channel(formula, profiles, term, *earlier);
      return value ? formula.known(*value) : id;
    }
    if (!is_discontinuous(term) || !has_one_outcome(profiles, id)) return id;
    return formula.constant(Term::Kind::Known, term.type, profiles.of(id)->bits(0));
  };
  return {formula, simplify_term};
}

}  // namespace

std::optional<float> as_stored(float value, Format format, Word channel) {
  if (channel >= channel_count(format)) return channel == kAlpha ? 1.0F : 0.0F;
  switch (format) {
    case Format::R8_UNORM:
    case Format::R8G8_UNORM:
    case Format::R8G8B8A8_UNORM: return as_normalized(value, 255);
    case Format::R16_SFLOAT:
    case Format::R16G16_SFLOAT:
    case Format::R16G16B16A16_SFLOAT: return as_half(value);
    default: break;
  }
  return is_floating_point(format) || value == 0 || value == 1 ? std::optional(value)
                                                               : std::nullopt;
}

Color simplify(Formula& formula, Profiles& profiles, Color color, const PassColors* earlier) {
  return simplifier(formula, profiles, earlier)(color);
}

Color take_known_branches(Formula& formula, Profiles& profiles, Color color,
                          const PassColors& earlier) {
  Rewriter simplified = simplifier(formula, profiles, &earlier);
  Rewriter rewriter(formula, [&](Rewriter& self, TermId id) {
    const Term& term = formula[id];
    if (term.kind != Term::Kind::Merge) return self.rebuild(id);
    const Term& condition = formula[simplified(term[0])];
    return condition.is_constant() ? self(term[condition.detail != 0 ? 1 : 2]) : self.rebuild(id);
  });
  return rewriter(color);
}

}  // namespace halation::runtime::optimizer
