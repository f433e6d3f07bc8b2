// Decides whether a frame's picture must be converted to the output's colour space.
#pragma once

#include "halation/chain.hpp"

namespace halation::runtime {

/// The values of the converter's parameters, in their order. With zeros it copies unchanged.
using ConverterValues = std::array<float, 5>;

class ColorConversion {
 public:
  ColorConversion(const CompiledPreset<AnyTarget>& compiled, const ChainOptions& options);

  /// Returns the colour space that the active passes write, if the frame's output has another.
  std::optional<ColorSpace> source_for(const Frame& frame, std::uint32_t active_passes) const;

  static ConverterValues values_for(ColorSpace source, const Frame& frame);

 private:
  ColorSpace written_for(const Frame& frame, std::uint32_t active_passes) const;

  bool is_enabled_;
  std::size_t pass_count_;
  ColorSpace preset_space_;
  bool follows_output_;  // The shaders are told the output's colour space.
  bool can_write_sdr_;
};

}  // namespace halation::runtime
