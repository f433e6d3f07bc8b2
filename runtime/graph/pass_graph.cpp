#include "runtime/graph/pass_graph.hpp"

#include <algorithm>

#include "reflect/sampling.hpp"

namespace halation::runtime {

using Kind = TextureSource::Kind;

PassGraph::PassGraph(std::span<const CompiledPass<AnyTarget>> passes) {
  const auto note_history = [&](TextureSource source) {
    if (source.kind == Kind::History) history_depth_ = std::max(history_depth_, source.index);
  };
  for (std::uint32_t pass = 0; pass < passes.size(); ++pass) {
    const PassInputs& inputs = passes[pass].inputs;
    first_edges_.push_back(edges_.size());
    for (std::uint32_t i = 0; i < inputs.textures.size(); ++i)
      edges_.push_back({reflect::resolve_source(inputs.textures[i], pass), pass, i});
    std::ranges::for_each(inputs.textures, note_history);
    std::ranges::for_each(inputs.uniforms, note_history, &UniformSource::texture);
    std::ranges::for_each(inputs.push_constants, note_history, &UniformSource::texture);
  }
  first_edges_.push_back(edges_.size());
}

std::span<const Edge> PassGraph::inputs_of(std::uint32_t pass) const {
  return edges().subspan(first_edges_[pass], first_edges_[pass + 1] - first_edges_[pass]);
}

std::vector<Edge> PassGraph::readers_of(std::uint32_t pass, std::uint32_t active_passes) const {
  std::vector<Edge> readers;
  for (const Edge& edge : edges().first(first_edges_[active_passes])) {
    if (edge.source == TextureSource{Kind::PassOutput, pass} ||
        edge.source == TextureSource{Kind::PassFeedback, pass})
      readers.push_back(edge);
  }
  return readers;
}

bool PassGraph::has_feedback(std::uint32_t pass, std::uint32_t active_passes) const {
  return std::ranges::any_of(readers_of(pass, active_passes), &Edge::crosses_frames);
}

}  // namespace halation::runtime
