// Optimises a whole chain as one program, for known values and sizes. docs/optimizer.md explains
// the steps.
#pragma once

#include "runtime/graph/render_graph.hpp"
#include "runtime/optimizer/costs.hpp"
#include "runtime/optimizer/emitter.hpp"

namespace halation::runtime::optimizer {

struct Problem {
  /// It comes straight from `lay_out`, with unbaked SPIR-V programs and no copies of the input.
  const RenderGraph& graph;
  const DeviceTraits& device;
  std::span<const float> values;  ///< There is one for each parameter.
  bool is_turned = false;         ///< The last draw turns the picture by a quarter.
  bool keeps_output_alpha = false;
  Prices prices{};
  std::function<bool()> is_cancelled = [] { return false; };
};

/// One draw of the optimised chain.
struct Decision {
  /// The last of these is the pass whose place it takes, or that reads it if it is a table.
  std::vector<std::uint32_t> source_passes{};
  std::optional<std::uint32_t> table{};
  PlannedImage output{};
  /// If this is unset, the pass keeps its baked program, and needs only `textures` of its inputs.
  std::optional<EmittedShader> shader{};
  std::vector<Texture> textures{};

  std::string explanation{};
  /// These are the model's costs in a steady frame, with the pass as it was baked and as it is now.
  double old_cost = 0;
  double cost = 0;
  bool replaces_blit = false;
  bool bakes_sizes = true;  ///< For a pass that keeps its baked program.
};

/// Returns the draws in their order. A pass that nothing needs has none. Call it on a worker
/// thread, since it recurses. It fails if it is cancelled.
Result<std::vector<Decision>> optimize(const Problem& problem);

}  // namespace halation::runtime::optimizer
