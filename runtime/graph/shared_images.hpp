#pragma once

#include "runtime/graph/render_graph.hpp"

namespace halation::runtime {

/// Lets each Scratch image reuse the memory of another of the same size, format and levels whose
/// last reader has already run.
RenderGraph share_images(RenderGraph graph);

}  // namespace halation::runtime
