// Makes the graphs of Frame::show_pass. They have the images of the last frame's graph, which must
// have kept every pass's output.
#pragma once

#include "runtime/graph/render_graph.hpp"

namespace halation::runtime {

/// Returns the node that draws one of the preset's passes, or null if there is none.
const Node* find_pass(const RenderGraph& graph, std::uint32_t pass);

/// Returns a graph that copies the output of `node` to the frame's viewport.
Result<RenderGraph> show_output(RenderGraph graph, const Node& node);

/// Returns a graph that draws `node` again, straight to an output of the node's size.
RenderGraph rerun_to_output(RenderGraph graph, Node node);

}  // namespace halation::runtime
