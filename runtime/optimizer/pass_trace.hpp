// Turns both stages of one of a graph's nodes into terms.
#pragma once

#include "runtime/graph/render_graph.hpp"
#include "runtime/optimizer/budget.hpp"
#include "runtime/optimizer/formula.hpp"

namespace halation::runtime::optimizer {

struct PassTrace {
  Color color{};
  std::vector<Texture> measured{};  ///< The author's code asks for the sizes of these.
};

/// The node's program must be SPIR-V. `textures` has one entry for each of its inputs, and `values`
/// one for each parameter. The error says why the pass cannot be traced.
Result<PassTrace> trace_pass(Formula& formula, const RenderGraph& graph, const Node& node,
                             std::span<const Texture> textures, std::span<const float> values,
                             Budget& budget);

}  // namespace halation::runtime::optimizer
