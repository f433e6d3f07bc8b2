// History and feedback start black, so a preset that reads them needs some frames before its
// picture is the one that a player sees.
#pragma once

#include "cli/render/renderer.hpp"

namespace halation::cli {

/// Draws the current picture until the result settles, but for at most `most_frames`. Returns
/// whether it has settled.
Result<bool> settle(Renderer& renderer, std::uint32_t most_frames);

/// Returns whether the output still visibly lacks what earlier frames would give it. It may draw
/// more frames to find out.
Result<bool> needs_warm_up(Renderer& renderer);

}  // namespace halation::cli
