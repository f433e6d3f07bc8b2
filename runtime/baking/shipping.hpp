// Optimises presets ahead of time, for a default player on a device that lacks nothing, with an
// upright picture.
#pragma once

#include "loader/batch/commands.hpp"
#include "runtime/baking/stored_draws.hpp"

namespace halation::runtime {

struct ShippedSizes {
  Size input{};
  Size viewport{};
};

struct OptimizedChain {
  OptimizedDraws optimized;
  RenderGraph graph;  ///< This is what a frame draws.

  /// Returns the draw behind a node, or null for one of the copies around the passes.
  const OptimizedDraw* draw_of(const Node& node) const;
};

/// `compiled` must have its `images`.
Result<OptimizedChain> optimize_for_sizes(const Context& context, const Chain::Compiled& compiled,
                                          ShippedSizes sizes);

// These return what a batch must add to the cache or to a pack, for its players to begin optimised.
loader::Extras optimized_cache_entries(const Context& context, const CompileOptions& options,
                                       ShippedSizes sizes);
loader::Extras optimized_pack_entries(const Context& context, const CompileOptions& options,
                                      ShippedSizes sizes);

}  // namespace halation::runtime
