#include "runtime/graph/inspection.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "runtime/graph/formats.hpp"

namespace halation::runtime {

const Node* find_pass(const RenderGraph& graph, std::uint32_t pass) {
  const auto found = std::ranges::find(graph.nodes, std::vector{pass}, &Node::source_passes);
  return found != graph.nodes.end() ? &*found : nullptr;
}

Result<RenderGraph> show_output(RenderGraph graph, const Node& node) {
  if (sample_type_of(graph.output_of(node).description.format) != SampleType::Float) {
    return error(Code::Unsupported, "pass {} holds integers, which have no colours to show",
                 node.source_passes.front());
  }
  Node copy = make_copy(graph, {{node.output}}, RenderGraph::kOutput);
  copy.is_final = true;
  graph.nodes = {std::move(copy)};
  return graph;
}

RenderGraph rerun_to_output(RenderGraph graph, Node node) {
  // The frame's own input has since gone to the front of the history.
  for (NodeInput& input : node.inputs) {
    if (graph.images[input.source.image].kind == GraphImage::Kind::History) ++input.source.age;
  }
  node.output = RenderGraph::kOutput;
  graph.nodes = {std::move(node)};
  return graph;
}

}  // namespace halation::runtime
