#include "runtime/graph/skipping.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/graph/formats.hpp"

namespace halation::runtime {
namespace {

bool is_needless_copy(const RenderGraph& graph, const Node& node) {
  // The first pass stays, since the format of the host's image is not known for certain.
  if (!graph.programs[node.program].is_plain_copy || node.source_passes.empty() ||
      node.source_passes.front() == 0 || node.inputs.size() != 1)
    return false;
  const NodeInput& input = node.inputs.front();
  const GraphImage& output = graph.output_of(node);
  // A filter gives a pixel's neighbours a weight of zero, and zero times infinity is a NaN.
  const bool is_filtered = input.sampler.linear || output.description.levels > 1;
  return output.kind == GraphImage::Kind::Scratch &&
         output.description == graph.images[input.source.image].description &&
         !(is_filtered && is_floating_point(output.description.format));
}

}  // namespace

Rate rate_of(const UniformValue& value) {
  const Builtin* builtin = std::get_if<Builtin>(&value);
  if (builtin == nullptr) return Rate::Never;
  switch (*builtin) {
    case Builtin::FrameCount: return Rate::EachFrame;
    case Builtin::FrameTimeDelta:
    case Builtin::CurrentSubFrame:
    case Builtin::SwapCount:
    case Builtin::Gyroscope:
    case Builtin::Accelerometer: return Rate::EachSubframe;
    default: return Rate::Never;
  }
}

RenderGraph skip_unread_nodes(RenderGraph graph) {
  std::vector<bool> is_read(graph.images.size());
  const auto is_unread = [&](const Node& node) {
    return graph.output_of(node).kind == GraphImage::Kind::Scratch && !is_read[node.output];
  };
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (is_unread(*node)) continue;
    for (const NodeInput& input : node->inputs) is_read[input.source.image] = true;
  }
  std::erase_if(graph.nodes, is_unread);
  return graph;
}

RenderGraph skip_copies(RenderGraph graph) {
  std::vector<ImageId> originals(graph.images.size());
  std::iota(originals.begin(), originals.end(), 0);
  for (Node& node : graph.nodes) {
    for (NodeInput& input : node.inputs) input.source.image = originals[input.source.image];
    for (UniformBlock* block : {&node.uniforms, &node.push_constants}) {
      for (UniformBlock::Member& member : block->members) {
        if (auto* sized = std::get_if<ImageRef>(&member.value))
          sized->image = originals[sized->image];
      }
    }
    if (is_needless_copy(graph, node)) originals[node.output] = node.inputs.front().source.image;
  }
  std::erase_if(graph.nodes,
                [&](const Node& node) { return originals[node.output] != node.output; });
  return graph;
}

RenderGraph keep_steady_outputs(RenderGraph graph, bool has_repeats) {
  using Kind = GraphImage::Kind;
  const Rate fastest = has_repeats ? Rate::EachSubframe : Rate::EachInput;
  std::vector<Rate> rates;
  for (const GraphImage& image : graph.images) {
    const bool is_input = image.kind == Kind::Input || image.kind == Kind::Layer;
    rates.push_back(is_input ? Rate::EachInput : Rate::Never);
  }
  for (Node& node : graph.nodes) {
    const Kind output = graph.output_of(node).kind;
    Rate rate = output == Kind::Output || output == Kind::History ? fastest : Rate::Never;
    for (const UniformBlock* block : {&node.uniforms, &node.push_constants}) {
      for (const UniformBlock::Member& member : block->members)
        rate = std::max(rate, rate_of(member.value));
    }
    for (const NodeInput& input : node.inputs)
      rate = std::max(rate, input.source.age > 0 ? fastest : rates[input.source.image]);
    node.rate = rates[node.output] = std::min(rate, fastest);
    for (const NodeInput& input : node.inputs)
      graph.images[input.source.image].is_kept |= rates[input.source.image] < node.rate;
  }
  return graph;
}

}  // namespace halation::runtime
