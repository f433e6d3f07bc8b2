// Works out each pass's size and format. It keeps no state.
#pragma once

#include "halation/chain.hpp"
#include "runtime/graph/color_conversion.hpp"
#include "runtime/graph/input_copies.hpp"
#include "runtime/graph/pass_graph.hpp"

namespace halation::runtime {

/// All that the sizes of a frame's passes depend on.
struct FrameSizes {
  Size input{};
  Size viewport{};
  std::uint32_t active_passes = 0;
  bool is_turned = false;  ///< The picture is rotated by a quarter turn.

  static FrameSizes of(const Frame& frame, std::uint32_t active_passes) {
    return {picture_size(frame), frame.viewport ? frame.viewport->size : frame.output_size,
            active_passes, frame.rotation % 2 == 1};
  }
  bool has_picture() const {
    return input.width > 0 && input.height > 0 && viewport.width > 0 && viewport.height > 0;
  }
  bool operator==(const FrameSizes&) const = default;
};

/// What a chain's options allow it to do for speed. docs/baking.md has the table.
struct Policy {
  Policy(const ChainOptions& options, const Preset& preset);

  bool bakes;
  bool delays_values;     ///< A frame keeps a parameter's old value rather than wait for programs.
  bool may_change_graph;  ///< Inspection needs every pass as its author wrote it.
  bool skips_passes;  ///< Otherwise skipping begins with the first frame that repeats its input.
};

/// What stays the same for the whole life of a chain.
struct ChainSetup {
  /// In a player that bakes, its passes may be outlines, and its `images` may lack their pixels.
  Chain::Compiled compiled;
  /// The preset's own programs decide formats, history and feedback, so that baking changes no
  /// image that outlives a frame.
  PassGraph pass_graph;
  DeviceTraits device;
  ChainOptions options;
  Policy policy{options, compiled->preset};
};

/// Returns the size of each active pass.
Result<std::vector<Size>> pass_sizes(const Preset& preset, const FrameSizes& frame,
                                     const DeviceTraits& device);

/// Returns whether the preset lets a pass draw straight to the output.
bool needs_no_image(const ChainSetup& chain, std::uint32_t pass, std::uint32_t active_passes);

/// Returns whether the draw to the output must keep a program's alpha out of it.
inline bool needs_alpha_mask(const ChainOptions& options, const CompiledPass<AnyTarget>& program) {
  return options.output_alpha == OutputAlpha::Opaque && !program.is_opaque;
}

/// Returns the image of each active pass. Its role is Output for a last pass that draws straight
/// there.
Result<std::vector<PlannedImage>> pass_images(const ChainSetup& chain, const FrameSizes& frame,
                                              std::optional<Conversion> conversion);

}  // namespace halation::runtime
