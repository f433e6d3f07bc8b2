// Fuses a pass into its only reader, if each pixel of the reader takes just its own texel. That
// saves a draw, and the writing and reading of a whole image.
#pragma once

#include "runtime/optimizer/costs.hpp"
#include "runtime/optimizer/profiles.hpp"

namespace halation::runtime::optimizer {

/// Returns the reader's colour with `writer` in the place of its taps of `image`, or nothing if
/// that could change the picture. `is_final` says that the reader draws to the host's output.
std::optional<Color> fuse(Formula& formula, Profiles& profiles, const Shading& reader,
                          bool is_final, const Texture& image, const Color& writer);

/// Returns the colour that a blit at the image's own size would give to the host's output, or
/// nothing if the pass cannot draw there.
std::optional<Color> fuse_with_blit(Formula& formula, Profiles& profiles, const Shading& last_pass);

}  // namespace halation::runtime::optimizer
