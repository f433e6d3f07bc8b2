// What the optimiser makes of a chain's passes. It is plain data that names images as a preset
// does, so it can be stored, and fits any graph of the same sizes.
#pragma once

#include "runtime/graph/layout.hpp"

namespace halation::runtime {

struct OptimizedDraw {
  /// No pass has this index, so the source stands for black.
  static constexpr TextureSource kNoImage{TextureSource::Kind::PassOutput, UINT32_MAX};

  struct Input {
    Sampler sampler{};
    std::optional<std::uint32_t> table{};  ///< If set, it reads what the draw at this index wrote.
  };

  /// Its sources are never Source, and a Parameter source indexes `values`.
  CompiledPass<AnyTarget> program{};
  std::vector<Input> inputs{};  ///< There is one for each of the program's textures.
  std::vector<float> values{};
  /// The last of these is the pass whose output it draws, or whose table it fills.
  std::vector<std::uint32_t> source_passes{};
  bool is_table = false;
  /// The last pass may draw to the output, since it gives the colours that its blit would.
  bool replaces_blit = false;
  PlannedImage output{};

  // Only `inspect` shows the rest, so it is not stored.
  std::string explanation{};
  double old_cost = 0;
  double cost = 0;
};

struct OptimizedDraws {
  FrameSizes sizes{};
  std::vector<OptimizedDraw> draws{};
};

/// Fails unless the chain has every image that the draws name, and its device can draw them.
Result<> check_draws(const OptimizedDraws& optimized, const ChainSetup& chain);

/// Replaces the nodes of the preset's passes with the draws, whose programs go after the graph's.
RenderGraph with_draws(RenderGraph graph, const OptimizedDraws& optimized, const ChainSetup& chain,
                       const FrameKind& frame);

}  // namespace halation::runtime
