// Runs the optimiser on pictures that are too small for it to find worth the trouble.
#pragma once

#include "halation/chain.hpp"
#include "runtime/graph/optimized_draws.hpp"
#include "runtime/optimizer/costs.hpp"

namespace halation::test {

/// Draws and bytes are free, and even a pass that gains nothing is rewritten.
inline constexpr runtime::optimizer::Prices kEagerPrices{
    .byte = 0, .draw = 0, .worthwhile_share = 1.001};

/// Optimises a chain that bakes automatically, for frames like this one, and leaves the draws in
/// its cache, where its next bake of those sizes finds them. SPIR-V must pass the validator.
runtime::OptimizedDraws plant_draws(const Chain& chain, const Frame& frame,
                                    const runtime::optimizer::Prices& prices = kEagerPrices);

/// Returns whether the chain's latest frame ran any of the optimiser's draws.
bool drew_optimized(const Chain& chain);

}  // namespace halation::test
