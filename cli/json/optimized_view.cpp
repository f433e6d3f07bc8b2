#include "cli/json/optimized_view.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cli/json/chain_view.hpp"
#include "core/files/path.hpp"
#include "reflect/builtins.hpp"
#include "runtime/graph/formats.hpp"
#include "runtime/optimizer/formula.hpp"

namespace halation::json {
namespace {

using runtime::GraphImage;
using runtime::Node;
using runtime::RenderGraph;

std::uint32_t writer_of(const RenderGraph& graph, runtime::ImageId image) {
  return static_cast<std::uint32_t>(std::ranges::find(graph.nodes, image, &Node::output) -
                                    graph.nodes.begin());
}

}  // namespace

OptimizedView::OptimizedView(runtime::OptimizedChain optimized) : chain(std::move(optimized)) {
  const RenderGraph& graph = chain.graph;
  const double pixels = runtime::optimizer::area(graph.viewport);
  std::set<std::uint32_t> drawn;
  std::set<std::uint32_t> textures;
  target_bytes = runtime::bytes_of(graph);
  for (const Node& node : graph.nodes) {
    DrawView& view = draws.emplace_back(DrawView{
        node.source_passes, graph.output_of(node).description, node.rate != runtime::Rate::Never,
        node.is_final ? "a blit to the output" : "a copy to the history"});
    if (node.is_final) view.output = {.size = node.size, .format = Format::Unspecified};
    if (const runtime::OptimizedDraw* draw = chain.draw_of(node))
      std::tie(view.explanation, view.old_cost, view.cost) =
          std::tuple(draw->explanation, draw->old_cost / pixels, draw->cost / pixels);
    drawn.insert(node.source_passes.begin(), node.source_passes.end());
    for (const runtime::NodeInput& input : node.inputs) {
      const GraphImage& image = graph.images[input.source.image];
      if (image.kind == GraphImage::Kind::Texture && textures.insert(image.index).second)
        target_bytes -= runtime::bytes_of(image.description);
    }
  }
  for (std::uint32_t pass = 0; pass < graph.copy_program; ++pass) {
    if (!drawn.contains(pass)) dropped_passes.push_back(pass);
  }
}

std::string OptimizedView::name_of(runtime::ImageRef source) const {
  using Source = TextureSource::Kind;
  const GraphImage& image = chain.graph.images[source.image];
  switch (image.kind) {
    case GraphImage::Kind::Black: return {};
    case GraphImage::Kind::Texture: return reflect::builtin_name({Source::Texture, image.index});
    case GraphImage::Kind::Input:
    case GraphImage::Kind::History: return reflect::builtin_name({Source::History, source.age});
    default:
      return reflect::builtin_name({source.age > 0 ? Source::PassFeedback : Source::PassOutput,
                                    writer_of(chain.graph, source.image)});
  }
}

std::string dot_graph(const Preset& preset, const OptimizedView& view) {
  const RenderGraph& graph = view.chain.graph;
  std::string dot = dot_header(preset, view.chain.optimized.sizes.input, graph.viewport);
  for (std::size_t i = 0; i < view.draws.size(); ++i) {
    const DrawView& draw = view.draws[i];
    const Node& node = graph.nodes[i];
    if (graph.output_of(node).kind == GraphImage::Kind::History) continue;
    std::string title;
    for (const std::uint32_t pass : draw.source_passes)
      title += fmt::format("{}: {}\\n", pass, dot_text(path::stem(preset.passes[pass].path)));
    dot += fmt::format("  draw{} [label=\"{}{}\\n{}x{} {}\"{}];\n", i, title,
                       dot_text(draw.explanation), draw.output.size.width, draw.output.size.height,
                       format_name(draw.output.format), draw.is_redrawn ? "" : ", style=dotted");
    std::set<std::string> edges;
    for (const runtime::NodeInput& input : node.inputs) {
      const GraphImage& image = graph.images[input.source.image];
      if (image.kind == GraphImage::Kind::Black) continue;
      const std::string source = image.kind == GraphImage::Kind::Texture
                                     ? fmt::format("texture{}", image.index)
                                 : image.kind >= GraphImage::Kind::Feedback
                                     ? fmt::format("draw{}", writer_of(graph, input.source.image))
                                     : "input";
      edges.insert(fmt::format("  {} -> draw{}{};\n", source, i,
                               input.source.age > 0 ? " [style=dashed]" : ""));
    }
    dot += fmt::format("{}", fmt::join(edges, ""));
    if (node.is_final) dot += fmt::format("  draw{} -> output;\n", i);
  }
  return dot + "}\n";
}

}  // namespace halation::json
