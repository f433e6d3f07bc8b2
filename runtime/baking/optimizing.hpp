// Finds a chain's optimised draws in the cache, or else makes them. The preset must have its
// sources.
#pragma once

#include "runtime/baking/stored_draws.hpp"
#include "runtime/optimizer/costs.hpp"

namespace halation::runtime {

/// Runs the optimiser, and compiles its draws for the chain's target, or to HLSL for a target of
/// bytecode.
Result<OptimizedDraws> make_draws(const Context& context, const OptimizeOrder& order,
                                  const std::atomic<bool>& is_cancelled,
                                  const optimizer::Prices& prices = {});

/// Returns draws that the chain can run.
Result<OptimizedDraws> find_or_make_draws(const Context& context, const OptimizeOrder& order,
                                          const std::atomic<bool>& is_cancelled);

}  // namespace halation::runtime
