// Removes the work that cannot change the picture.
#pragma once

#include "runtime/graph/render_graph.hpp"

namespace halation::runtime {

/// Returns how often a uniform changes in most games.
Rate rate_of(const UniformValue& value);

/// Removes the nodes that nobody reads. A node with feedback stays, since a new value may bring its
/// reader back, and its earlier frames could not be drawn then.
RenderGraph skip_unread_nodes(RenderGraph graph);

/// Removes the passes that copy an image exactly to another of the same kind.
RenderGraph skip_copies(RenderGraph graph);

/// Gives each node its rate, and keeps the output of a node that changes less often than one of its
/// readers, so that the RedrawFilter finds the picture still there. Unless `has_repeats`, the input
/// always changes.
RenderGraph keep_steady_outputs(RenderGraph graph, bool has_repeats);

}  // namespace halation::runtime
