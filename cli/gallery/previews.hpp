// The small pictures that stand for a large one on the gallery's page.
#pragma once

#include "halation/image.hpp"

namespace halation::cli {

/// Reduces a picture by a whole factor. It averages light rather than codes, as the eye does, or
/// scanlines and masks would come out too dark.
Image thumbnail_of(const Image& picture);

/// Returns the middle of a picture, pixel for pixel.
Image detail_of(const Image& picture);

}  // namespace halation::cli
