#include "runtime/plan/shared_images.hpp"

#include <map>

#include "runtime/plan/formats.hpp"

namespace halation::runtime {
namespace {

bool has_own_target(const PassLayout& layout) {
  return layout.is_drawn && layout.image.role == PlannedImage::Role::Target;
}

std::vector<std::size_t> last_readers(const ChainGraph& graph,
                                      std::span<const PassLayout> layouts) {
  std::vector<std::size_t> last(layouts.size());
  for (std::uint32_t pass = 0; pass < layouts.size(); ++pass) {
    last[pass] = pass;
    for (const Edge& edge : graph.inputs_of(pass)) {
      if (layouts[pass].is_drawn && edge.source.kind == TextureSource::Kind::PassOutput)
        last[layouts[edge.source.index].owner] = pass;
    }
  }
  // The blit after the last pass reads that pass's image.
  if (!layouts.empty()) last[layouts.back().owner] = layouts.size();
  return last;
}

}  // namespace

void share_images(const ChainGraph& graph, std::span<PassLayout> layouts) {
  const std::vector<std::size_t> last_reader = last_readers(graph, layouts);
  const auto kind_of = [](const PlannedImage& image) {
    return std::tuple(image.size.width, image.size.height, image.format, image.levels);
  };
  // Each kind of image has a pool of the existing ones, keyed by the last pass that reads them.
  std::map<decltype(kind_of({})), std::multimap<std::size_t, std::uint32_t>> pools;
  std::uint32_t images = 0;
  for (std::size_t pass = 0; pass < layouts.size(); ++pass) {
    PassLayout& layout = layouts[pass];
    if (layout.has_feedback || !has_own_target(layout)) continue;
    auto& pool = pools[kind_of(layout.image)];
    layout.shared_image = !layout.is_kept && !pool.empty() && pool.begin()->first < pass
                              ? pool.extract(pool.begin()).mapped()
                              : images++;
    if (!layout.is_kept) pool.emplace(last_reader[pass], layout.shared_image);
  }
}

std::uint64_t bytes_of(std::span<const PassLayout> layouts) {
  std::uint64_t bytes = 0;
  std::uint32_t shared_images = 0;
  for (const PassLayout& layout : layouts) {
    if (!has_own_target(layout)) continue;
    if (layout.has_feedback) {
      bytes += 2 * bytes_of(layout.image);
    } else if (layout.shared_image == shared_images) {
      bytes += bytes_of(layout.image);
      ++shared_images;
    }
  }
  return bytes;
}

}  // namespace halation::runtime
