#include "runtime/graph/lowering.hpp"

#include <set>
#include <utility>

namespace halation::runtime {

RenderGraph draw_mipmaps(RenderGraph graph, const DeviceTraits& device) {
  const auto add_levels = [&](ImageId image, Rate rate) {
    for (std::uint32_t level = 1; level < graph.images[image].description.levels; ++level) {
      Node& node = graph.nodes.emplace_back(make_copy(graph, {{image}, {.linear = true}}, image));
      node.level = level;
      node.mvp = final_mvp({}, device);
      node.rate = rate;
    }
  };
  const std::vector<Node> nodes = std::exchange(graph.nodes, {});
  std::set<ImageId> textures;
  for (const Node& node : nodes) {
    for (const NodeInput& input : node.inputs) {
      if (graph.images[input.source.image].kind == GraphImage::Kind::Texture)
        textures.insert(input.source.image);
    }
  }
  for (const ImageId texture : textures) add_levels(texture, Rate::Never);
  for (const Node& node : nodes) {
    graph.nodes.push_back(node);
    add_levels(node.output, node.rate);
  }
  return graph;
}

RenderGraph draw_clears(RenderGraph graph, const DeviceTraits& device) {
  for (Node& node : std::exchange(graph.nodes, {})) {
    if (node.is_final) {
      const ImageId black = graph.add_black(node.clears_opaque);
      Node& clear = graph.nodes.emplace_back(make_copy(graph, {{black}}, node.output));
      clear.is_final = true;
      clear.mvp = final_mvp({}, device);
      clear.clears_opaque = node.clears_opaque;
    }
    graph.nodes.push_back(std::move(node));
  }
  return graph;
}

}  // namespace halation::runtime
