#include "tests/support/optimizing.hpp"

#include <algorithm>

#include "loader/services.hpp"
#include "runtime/baking/optimizing.hpp"
#include "runtime/chain_state.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/spirv_tools.hpp"

namespace halation::test {

runtime::OptimizedDraws plant_draws(const Chain& chain, const Frame& frame,
                                    const runtime::optimizer::Prices& prices) {
  const runtime::ChainState& state = runtime::ChainState::of(chain);
  runtime::OptimizeOrder order{state.planner.setup(), state.settings.values,
                               runtime::FrameSizes::of(frame, state.active_passes)};
  for (std::size_t i = 0; i < order.values.size(); ++i) order.values[i] = (*state.values)[i];
  const std::atomic<bool> is_cancelled = false;
  runtime::OptimizedDraws optimized = must(make_draws(state.context, order, is_cancelled, prices));
  for (const runtime::OptimizedDraw& draw : optimized.draws) {
    if (order.chain.compiled->target.language != Language::Spirv) break;
    CHECK(validation_errors(draw.program.program->vertex.code) == "");
    CHECK(validation_errors(draw.program.program->fragment.code) == "");
  }
  loader::Services::of(state.context)
      .cache->put(must(cache_key_of(order)), encode_draws(optimized));
  return optimized;
}

bool drew_optimized(const Chain& chain) {
  const runtime::RenderGraph& graph = runtime::ChainState::of(chain).planner.graph();
  return std::ranges::any_of(
      graph.nodes, [&](const runtime::Node& node) { return node.program > graph.copy_program; });
}

}  // namespace halation::test
