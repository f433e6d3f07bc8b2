#pragma once

#include "cli/arguments.hpp"
#include "halation/plan.hpp"

namespace halation::cli {

/// The options that describe the game's picture and the screen.
struct FrameOptions {
  void declare(Arguments& arguments);
  Result<ColorSpace> output_space() const;
  /// Returns the frame that these options make of an input of this size.
  Result<Frame> frame_for(Size input) const;

  std::string size;
  std::string crop;
  std::string native;
  std::string aspect;
  std::string fps;
  std::string color_space = "sdr";
  std::uint32_t rotation = 0;
  std::uint32_t subframes = 1;
  bool rewinds = false;
};

}  // namespace halation::cli
