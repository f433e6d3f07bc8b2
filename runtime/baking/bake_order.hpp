// The part of a bake that runs on other threads: compiling or optimising passes, and decoding
// their textures.
#pragma once

#include "halation/chain.hpp"
#include "loader/programs/rebake.hpp"
#include "loader/textures.hpp"
#include "runtime/baking/stored_draws.hpp"

namespace halation::runtime {

struct BakeOrder {
  Chain::Compiled compiled;
  /// It is null if `compiled` has all its images decoded.
  std::shared_ptr<loader::TextureStore> textures;
  Passes passes;  ///< These are drawn unless a baked pass takes their place. Some may be outlines.
  reflect::BakedValues values;
  loader::PassSelection to_bake;
};

struct BakeOutcome {
  loader::RebakedPasses baked{};
  /// These are the unbaked passes for the outlines that no baked pass replaces.
  std::map<std::uint32_t, CompiledPass<AnyTarget>> own{};
  loader::Images textures{};  ///< Each texture that the bake reads has its pixels.
};

struct OptimizeOutcome {
  OptimizedDraws optimized{};
  loader::Images textures{};
};

/// Returns the indices of the preset's textures that `passes` read.
std::set<std::uint32_t> textures_read_by(const Passes& passes);

/// Fails if an unbaked pass or a texture does. A baked pass's failure is part of the outcome.
Result<BakeOutcome> carry_out(const Context& context, BakeOrder order,
                              const std::atomic<bool>& is_cancelled);

/// `textures` is null if the chain has all its images decoded.
Result<OptimizeOutcome> carry_out(const Context& context, const OptimizeOrder& order,
                                  loader::TextureStore* textures,
                                  const std::atomic<bool>& is_cancelled);

}  // namespace halation::runtime
