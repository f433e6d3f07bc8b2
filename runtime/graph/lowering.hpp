// Replaces what a device lacks with draws of the copy program.
#pragma once

#include "runtime/graph/render_graph.hpp"

namespace halation::runtime {

/// Adds a node for each level above the first, of the textures and of the nodes' outputs. Call it
/// after `share_images`.
RenderGraph draw_mipmaps(RenderGraph graph, const DeviceTraits& device);

/// Adds a node that draws black before each final node, for a device that cannot clear a part of
/// the output.
RenderGraph draw_clears(RenderGraph graph, const DeviceTraits& device);

}  // namespace halation::runtime
