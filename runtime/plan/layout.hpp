// Each pass's size and format, and which passes can share an image: a pure function of the sizes.
#pragma once

#include <span>

#include "halation/chain.hpp"

namespace halation {

struct LayoutKey {
  Size input{};
  Size viewport{};  ///< As the passes see it: swapped when the picture is turned on its side.
  std::uint32_t active_passes = 0;
  Format input_format = Format::R8G8B8A8_UNORM;

  bool operator==(const LayoutKey&) const = default;
};

struct PassLayout {
  PlannedImage image{};  ///< Its role is Output for a last pass that draws straight there.
  bool has_feedback = false;
  std::uint32_t shared_image = 0;  ///< For a Target without feedback: counted from 0.
};

/// How many earlier inputs any pass reads.
std::uint32_t history_depth(const CompiledPreset<AnyTarget>& compiled);

/// An entry for each active pass.
Result<std::vector<PassLayout>> lay_out(const CompiledPreset<AnyTarget>& compiled,
                                        const LayoutKey& key, const DeviceTraits& device,
                                        const ChainOptions& options);

/// The same without sizes, which formats do not depend on.
std::vector<PassLayout> lay_out_formats(const CompiledPreset<AnyTarget>& compiled,
                                        std::uint32_t active_passes, const DeviceTraits& device,
                                        const ChainOptions& options);

/// The memory that the passes' images take, with each shared one counted once.
std::uint64_t bytes_of(std::span<const PassLayout> layouts);

bool samples_linearly(const PassSettings& settings, const ChainOptions& options);

}  // namespace halation
