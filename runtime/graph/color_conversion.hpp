// Decides whether a frame's picture must be converted to the output's colour space.
#pragma once

#include "halation/chain.hpp"

namespace halation::runtime {

struct Conversion {
  ColorSpace from = ColorSpace::Sdr;
  ColorSpace to = ColorSpace::Sdr;

  bool operator==(const Conversion&) const = default;
};

class ColorConversion {
 public:
  ColorConversion(const CompiledPreset<AnyTarget>& compiled, const ChainOptions& options);

  /// Returns nothing if the active passes write the colour space of the frame's output.
  std::optional<Conversion> needed_for(const Frame& frame, std::uint32_t active_passes) const;

 private:
  ColorSpace written_for(const Frame& frame, std::uint32_t active_passes) const;

  bool is_enabled_;
  std::size_t pass_count_;
  ColorSpace preset_space_;
  bool follows_output_;  // The shaders are told the output's colour space.
  bool can_write_sdr_;
};

}  // namespace halation::runtime
