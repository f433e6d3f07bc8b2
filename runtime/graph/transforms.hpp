// The matrices that place a draw's quad.
#pragma once

#include "halation/plan.hpp"

namespace halation::runtime {

using Matrix = std::array<float, 16>;

/// Returns the MVP for a draw into one of the chain's own images.
Matrix inner_mvp(const DeviceTraits& device);
/// Returns the MVP for the draw into the host's output.
Matrix final_mvp(const Frame& frame, const DeviceTraits& device, Quad quad = Quad::Unit);

/// Returns whether the last draw puts one pixel of its pass on each pixel of the viewport. A host's
/// own matrix may not.
bool fills_viewport(const Frame& frame);

/// Returns the part of `rect` that is inside an image.
Rect clipped(Rect rect, Size image);

}  // namespace halation::runtime
