#include "runtime/graph/shared_images.hpp"

#include <map>
#include <tuple>

namespace halation::runtime {

RenderGraph share_images(RenderGraph graph) {
  std::vector<std::size_t> last_use(graph.images.size());
  for (std::size_t at = 0; at < graph.nodes.size(); ++at) {
    last_use[graph.nodes[at].output] = at;
    for (const NodeInput& input : graph.nodes[at].inputs) last_use[input.source.image] = at;
  }
  const auto kind_of = [](const PlannedImage& image) {
    return std::tuple(image.size.width, image.size.height, image.format, image.levels);
  };
  // Each kind of image has a pool of the existing ones, keyed by the last node that uses them.
  std::map<decltype(kind_of({})), std::multimap<std::size_t, std::uint32_t>> pools;
  std::uint32_t count = 0;
  for (std::size_t at = 0; at < graph.nodes.size(); ++at) {
    const ImageId output = graph.nodes[at].output;
    GraphImage& image = graph.images[output];
    if (image.kind != GraphImage::Kind::Scratch) continue;
    auto& pool = pools[kind_of(image.description)];
    const bool reuses = !image.is_kept && !pool.empty() && pool.begin()->first < at;
    image.index = reuses ? pool.extract(pool.begin()).mapped() : count++;
    if (!image.is_kept) pool.emplace(last_use[output], image.index);
  }
  return graph;
}

}  // namespace halation::runtime
