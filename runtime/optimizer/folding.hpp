// Folds the constants that only the whole chain reveals, such as a flag that an earlier pass wrote
// into part of its alpha channel.
#pragma once

#include <map>

#include "runtime/optimizer/profiles.hpp"

namespace halation::runtime::optimizer {

/// What each traced pass writes, by the pass's index.
using PassColors = std::map<std::uint32_t, Color>;

/// Returns what an image of this format gives back for a value, unless GPUs may disagree.
std::optional<float> as_stored(float value, Format format, Word channel);

/// Returns `color` with the cheapest sampler for each tap. With `earlier`, it also folds the
/// channels that those passes make constant, and the tests that have one outcome for every pixel.
Color simplify(Formula& formula, Profiles& profiles, Color color, const PassColors* earlier);

/// Returns `color` without the sides of branches that no pixel takes, and otherwise as it is. That
/// is the work that the baked program really does.
Color take_known_branches(Formula& formula, Profiles& profiles, Color color,
                          const PassColors& earlier);

}  // namespace halation::runtime::optimizer
