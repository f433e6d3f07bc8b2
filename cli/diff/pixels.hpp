#pragma once

#include "cli/pictures/difference.hpp"
#include "cli/render/device_options.hpp"
#include "cli/render/frame_options.hpp"

namespace halation::cli {

/// Draws two presets over one picture, to see whether their pixels differ.
struct PixelComparison {
  void declare(Arguments& arguments);
  bool is_wanted() const { return !input_path.empty(); }
  /// Reads the picture, if there is one. Call it before `run`.
  Result<> prepare();
  /// Returns the difference of the frame in which the two agree least.
  Result<Difference> run(const Context& context, const Preset& first, const Preset& second) const;

  std::string input_path;
  std::uint32_t frames = 4;
  FrameOptions frame_options;
  DeviceOptions device;
  Image picture;
  Frame frame;
};

/// Returns words such as "the pixels are the same".
std::string describe_pixels(const Difference& difference);

}  // namespace halation::cli
