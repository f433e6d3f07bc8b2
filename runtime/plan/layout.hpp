// Works out each pass's size and format. It keeps no state.
#pragma once

#include <span>

#include "halation/chain.hpp"
#include "runtime/plan/graph.hpp"
#include "runtime/plan/input_copies.hpp"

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
  bool operator==(const FrameSizes&) const = default;
};

struct PassLayout {
  PlannedImage image{};  ///< Its role is Output for a last pass that draws straight there.
  bool has_feedback = false;
  bool is_drawn = true;
  /// The pass whose image holds this one's output. It is an earlier one for a copy that is left
  /// out.
  std::uint32_t owner = 0;
  bool is_kept = false;            ///< No other pass draws to its image.
  std::uint32_t shared_image = 0;  ///< Which shared image a Target without feedback uses.
};

/// Returns the size of each active pass.
Result<std::vector<Size>> pass_sizes(const Preset& preset, const FrameSizes& frame,
                                     const DeviceTraits& device);

/// Returns a layout for each active pass. `share_images` completes them. With `converted_from`, the
/// last pass writes that colour space to an image, from which the converter draws the output.
Result<std::vector<PassLayout>> lay_out(const CompiledPreset<AnyTarget>& compiled,
                                        const ChainGraph& graph, const FrameSizes& frame,
                                        const DeviceTraits& device, const ChainOptions& options,
                                        std::optional<ColorSpace> converted_from = {});

bool samples_linearly(const PassSettings& settings, const ChainOptions& options);

}  // namespace halation::runtime
