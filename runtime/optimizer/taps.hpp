// Finds the taps that need no filter or no mipmaps, and gives those taps a cheaper sampler.
#pragma once

#include "runtime/optimizer/profiles.hpp"

namespace halation::runtime::optimizer {

/// Returns a tap's coordinate `axis` in texels, at each probe of the coordinate's profile. The list
/// is empty if the coordinate has no profile, or the texture's size is not known.
std::vector<double> texel_positions(const Formula& formula, Profiles& profiles, const Term& tap,
                                    Axis axis);

/// Returns whether a filter would give nearly all its weight to one texel, at each position.
bool are_centred(std::span<const double> positions);

/// Returns whether an unfiltered tap is computed to land exactly between two texels. A driver may
/// then pick the other texel once it knows the sizes.
bool lands_between_texels(const Formula& formula, Profiles& profiles, const Term& tap);

/// Returns whether a tap reads the first level alone, and so does not depend on the others.
bool reads_first_level(const Formula& formula, const Term& tap);

/// Returns the tap, or one that reads the same with a cheaper sampler.
TermId with_cheapest_sampler(Formula& formula, Profiles& profiles, TermId tap);

}  // namespace halation::runtime::optimizer
