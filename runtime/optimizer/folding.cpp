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

std::optional<float> constant_channel(const Formula& formula, Profiles& profiles, const Term& read,
                                      const PassColors& earlier) {
  const Term& tap = formula[read[0]];
  const Access& access = formula.access_of(tap);
  const Texture& texture = access.texture;
  const auto writer = earlier.find(texture.source.index);
  if (texture.source.kind != TextureSource::Kind::PassOutput || writer == earlier.end())
    return std::nullopt;
  const Word channel = access.kind == Access::Kind::Gather ? access.gathered_channel : read.detail;
  const Profile* const written = profiles.of(writer->second.at(channel));
  if (written == nullptr) return std::nullopt;

  const std::array reaches{reach_of(formula, profiles, tap, 0), reach_of(formula, profiles, tap, 1)};
  std::span probes(written->probes);
  if (const std::optional<Reach> reach = reaches.at(written->axis); reach && !written->is_constant())
    probes = probes.subspan(2 * reach->first, 2 * (reach->last - reach->first + 1));
  if (std::ranges::count(probes, probes.front()) != std::ssize(probes)) return std::nullopt;
  const auto value = as_stored(std::bit_cast<float>(probes.front()), texture.image.format, channel);
  const bool may_read_outside = !(reaches[0] && reaches[1]) &&
                                (texture.sampler.wrap == Wrap::ClampToBorder ||
                                 access.kind == Access::Kind::Fetch);
  return may_read_outside && value != 0 ? std::nullopt : value;
}

bool has_one_outcome(Profiles& profiles, TermId id) {
  const Profile* const profile = profiles.of(id);
  return profile != nullptr &&
         std::ranges::count(profile->probes, profile->probes.front()) == std::ssize(profile->probes) &&
         !profiles.has_ties(id);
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
  return is_floating_point(format) || value == 0 || value == 1 ? std::optional(value) : std::nullopt;
}

Color simplify(Formula& formula, Profiles& profiles, Color color, const PassColors* earlier) {
  Rewriter rewriter(formula, [&](Rewriter& self, TermId original) {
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
  });
  return rewriter(color);
}

}  // namespace halation::runtime::optimizer
