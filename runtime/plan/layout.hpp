// Works out each pass's size and format, and which passes can share an image. It keeps no state.
#pragma once

#include <span>

#include "halation/chain.hpp"
#include "runtime/plan/graph.hpp"

namespace halation::runtime {

struct LayoutKey {
  Size input{};
  Size viewport{};  ///< Its width and height are swapped if the picture is rotated a quarter turn.
  std::uint32_t active_passes = 0;
  Format input_format = Format::R8G8B8A8_UNORM;

  bool operator==(const LayoutKey&) const = default;
};

struct PassLayout {
  PlannedImage image{};  ///< Its role is Output for a last pass that draws straight there.
  bool has_feedback = false;
  std::uint32_t shared_image = 0;  ///< Which shared image a Target without feedback uses.
};

/// Returns a layout for each active pass.
Result<std::vector<PassLayout>> lay_out(const CompiledPreset<AnyTarget>& compiled,
                                        const ChainGraph& graph, const LayoutKey& key,
                                        const DeviceTraits& device, const ChainOptions& options);

/// Like `lay_out`, but leaves out the sizes, which formats do not depend on.
std::vector<PassLayout> lay_out_formats(const CompiledPreset<AnyTarget>& compiled,
                                        const ChainGraph& graph, std::uint32_t active_passes,
                                        const DeviceTraits& device, const ChainOptions& options);

/// Returns the memory that the passes' images take, with each shared one counted once.
std::uint64_t bytes_of(std::span<const PassLayout> layouts);

bool samples_linearly(const PassSettings& settings, const ChainOptions& options);

}  // namespace halation::runtime
