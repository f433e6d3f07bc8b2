// Says how the game's picture is taken from the host's input, before the first pass reads it.
#pragma once

#include "runtime/graph/transforms.hpp"

namespace halation::runtime {

/// With three halvings, even the plain copy program reads every pixel of a picture that was
/// upscaled 8 times.
inline constexpr std::uint32_t kMostInputDraws = 3;

struct InputDraw {
  Size size{};  ///< The size of the image that it fills.
  Matrix mvp{};
  bool reduces = false;
  /// What one drawn pixel covers, as a share of the source's width and height. It is zero if one
  /// linear sample already gives that area's mean.
  std::array<float, 2> box{};
  bool swaps_red_blue = false;
  bool sets_alpha = false;

  bool operator==(const InputDraw&) const = default;
};

/// A plain input needs none of these.
struct InputCopies {
  std::optional<Rect> layer{};  ///< This part of the frame's layer is copied first.
  std::array<InputDraw, kMostInputDraws> draws{};
  std::uint32_t draw_count = 0;  ///< Each draw reads the image that the one before it filled.

  bool operator==(const InputCopies&) const = default;
};

/// Returns the size of the picture that the first pass reads.
Size picture_size(const Frame& frame);

/// Returns the picture's width over its height as it should be shown, before any rotation.
float picture_aspect(const Frame& frame);

/// Returns whether the input is larger than its native size, so that a draw may have a `box`.
bool reduces_input(const Frame& frame);

/// Fails if the frame's crop leaves the input, or if it needs a draw that cannot read its format.
Result<InputCopies> input_copies(const Frame& frame, const DeviceTraits& device);

}  // namespace halation::runtime
