// A preset as a device without border clamp gets it, on a device of any kind.
#pragma once

#include "tests/support/stage.hpp"

namespace halation::test {

/// Returns the preset that a custom chain with `no_border_clamp` makes of `compiled`.
Compiled without_border_clamp(const Context& context, Compiled compiled, ChainOptions options = {});

/// Draws a `gradient` of `input` through the programs of `compiled`, with every sampler that would
/// clamp to the border clamping to the edge.
Image draw_clamped_to_edge(TestStage& stage, Compiled compiled, Size input = {4, 4});

}  // namespace halation::test
