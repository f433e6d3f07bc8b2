#include "runtime/optimizer/taps.hpp"

#include <algorithm>
#include <cmath>

namespace halation::runtime::optimizer {
namespace {

using Kind = Access::Kind;

// A sampler cannot resolve an offset of this many texels.
constexpr double kUnresolvedOffset = 1.0 / 512;
// Many shaders multiply their coordinates by up to 1.0001, to keep clear of a texel's edge. A
// shader may rely on any other offset.
constexpr double kLargestStretch = 1.1e-4;
constexpr double kLargestOffset = 1.0 / 64;
// GPUs blend two mip levels in steps of 1/256, and this stays under half of the first step.
constexpr double kLongestStride = 1.001;

bool is_at_most_zero(const Term& term) {
  return term.is_constant() && (term.type == Scalar::Float ? term.number() <= 0 : term.detail == 0);
}

// Returns whether neighbouring pixels are never more than a texel apart.
bool is_magnified(const Formula& formula, Profiles& profiles, const Term& tap) {
  if ((formula[tap[0]].dependence & formula[tap[1]].dependence) != 0) return false;
  return std::ranges::all_of(kAxes, [&](Axis axis) {
    const std::vector<double> positions = texel_positions(formula, profiles, tap, axis);
    for (std::size_t probe = 2; probe < positions.size(); ++probe) {
      if (std::abs(positions[probe] - positions[probe - 2]) > kLongestStride) return false;
    }
    // In a draw of one pixel, the neighbour is outside the profile.
    return positions.size() == 1 || positions.size() > 2;
  });
}

bool needs_mipmaps(const Formula& formula, Profiles& profiles, const Term& tap) {
  const bool is_unbiased = tap.operand_count == 2 || is_at_most_zero(formula[tap[2]]);
  switch (formula.access_of(tap).kind) {
    case Kind::Sample: return !is_unbiased || !is_magnified(formula, profiles, tap);
    case Kind::Gradient: return true;
    default: return !is_unbiased;
  }
}

}  // namespace

std::vector<double> texel_positions(const Formula& formula, Profiles& profiles, const Term& tap,
                                    Axis axis) {
  const Access& access = formula.access_of(tap);
  const Profile* const profile = access.texture.has_known_size ? profiles.of(tap[axis]) : nullptr;
  std::vector<double> positions;
  for (std::size_t probe = 0; profile != nullptr && probe < profile->probes.size(); ++probe) {
    const double place =
        access.kind == Kind::Fetch
            ? static_cast<std::int32_t>(profile->bits(probe)) + 0.5
            : double{profile->number(probe)} * side(access.texture.image.size, axis);
    positions.push_back(place + access.offset.at(axis));
  }
  return positions;
}

bool are_centred(std::span<const double> positions) {
  return !positions.empty() && std::ranges::all_of(positions, [](double position) {
    return std::abs(position - std::floor(position) - 0.5) <
           std::min(kUnresolvedOffset + kLargestStretch * std::abs(position), kLargestOffset);
  });
}

bool lands_between_texels(const Formula& formula, Profiles& profiles, const Term& tap) {
  constexpr double kRoundingError = 2e-7;
  const Access& access = formula.access_of(tap);
  if (access.texture.sampler.linear || access.kind == Kind::Fetch || access.kind == Kind::Gather)
    return false;
  return std::ranges::any_of(kAxes, [&](Axis axis) {
    // Dividing by a power of two is exact.
    const std::uint32_t length = side(access.texture.image.size, axis);
    if (std::has_single_bit(length)) return false;
    const std::vector<double> positions = texel_positions(formula, profiles, tap, axis);
    const auto is_on_edge = [&](double position) {
      return std::abs(position - std::round(position)) < kRoundingError * length;
    };
    return positions.size() > 2 && positions[0] == positions[1] &&
           std::ranges::all_of(positions, is_on_edge);
  });
}

bool reads_first_level(const Formula& formula, const Term& tap) {
  const Access& access = formula.access_of(tap);
  return access.texture.sampler.mip == MipFilter::Off &&
         (access.kind != Kind::Fetch || is_at_most_zero(formula[tap.operands().back()]));
}

TermId with_cheapest_sampler(Formula& formula, Profiles& profiles, TermId id) {
  const Term& tap = formula[id];
  Access access = formula.access_of(tap);
  Sampler& sampler = access.texture.sampler;
  if (sampler.mip != MipFilter::Off && needs_mipmaps(formula, profiles, tap)) return id;
  sampler.mip = MipFilter::Off;
  if (access.kind == Kind::Level) access.kind = Kind::Sample;
  const auto is_centred = [&](Axis axis) {
    return are_centred(texel_positions(formula, profiles, tap, axis));
  };
  if (sampler.linear && access.kind != Kind::Gather && std::ranges::all_of(kAxes, is_centred))
    sampler.linear = false;
  return formula.tap(access, access.kind == Kind::Fetch ? tap.operands() : tap.operands().first(2));
}

}  // namespace halation::runtime::optimizer
