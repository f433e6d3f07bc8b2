// An optimised chain as `inspect` and `compile` show it. Its draws are numbered in their order.
#pragma once

#include "runtime/baking/shipping.hpp"

namespace halation::json {

struct DrawView {
  std::vector<std::uint32_t> source_passes;
  PlannedImage output;  ///< Its format is Unspecified for the draw to the host's output.
  bool is_redrawn = true;
  std::string explanation;
  /// These are the cost model's operations in a steady frame, for each pixel of the viewport.
  double old_cost = 0;
  double cost = 0;
};

struct OptimizedView {
  explicit OptimizedView(runtime::OptimizedChain optimized);

  /// Returns the name of an image, such as "PassOutput3" for what draw 3 wrote. Black has none.
  std::string name_of(runtime::ImageRef source) const;

  runtime::OptimizedChain chain;
  std::vector<DrawView> draws;  ///< There is one for each of the graph's nodes.
  /// These passes are not drawn, and no other draw does their work.
  std::vector<std::uint32_t> dropped_passes;
  std::uint64_t target_bytes = 0;
};

/// Returns the draws as a graph in Graphviz's language.
std::string dot_graph(const Preset& preset, const OptimizedView& view);

}  // namespace halation::json
