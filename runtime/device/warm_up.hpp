// Some drivers compile a program at its first draw, for the images that are bound then. A warm-up
// draws one pixel with the program, from and to tiny images, so that no later frame waits for that.
#pragma once

#include "runtime/device/backend.hpp"

namespace halation::runtime {

/// Returns a tiny image with all of an image's properties that a driver compiles into a program.
PlannedImage stand_in_for(const PlannedImage& image);

/// Returns a frame's plan with a warm-up for each of `draws` before the frame's own steps. The
/// frame must draw to its output, and must have no `input_layer`. Its picture stays the same.
FramePlan with_warm_ups(FramePlan frame, std::span<const Draw> draws,
                        std::uint32_t uniform_alignment);

}  // namespace halation::runtime
