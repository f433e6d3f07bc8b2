#pragma once

#include "cli/pictures/picture.hpp"
#include "runtime/device/headless.hpp"

namespace halation::cli {

/// Converts 8-bit colours to the range from 0 to 1, and leaves other numbers as they are.
FloatImage to_floats(const headless::Pixels& pixels);

/// Draws one frame after another through a chain, and counts them.
class Renderer {
 public:
  /// A chain that keeps its passes for inspection draws its last pass in another way, which can
  /// change pixels. If there is a `plain` chain too, each frame's output comes from that one.
  Renderer(std::unique_ptr<headless::Gpu> gpu, Chain chain, std::optional<Chain> plain)
      : gpu_(std::move(gpu)), chain_(std::move(chain)), plain_(std::move(plain)) {}
  ~Renderer() { gpu_->wait(); }

  /// Sets the picture for the frames that follow, and all of `frame` but its counts.
  Result<> show(const Image& picture, const Frame& frame);
  /// Makes the next frame the first, with no history or feedback.
  void restart();
  /// Draws the next frame, and calls `drawn` after each of its subframes.
  Result<> draw(const std::function<Result<>()>& drawn = {});
  /// Draws the last subframe again, and waits for it. History and feedback do not move on.
  Result<> redraw();
  /// Returns what a pass holds in an output of `format`. With `reruns`, returns what its shader
  /// writes instead.
  Result<headless::Pixels> read_pass(std::uint32_t pass, Size size, Format format, bool reruns);

  /// Returns the frame that was drawn last.
  const Frame& frame() const { return frame_; }
  headless::Gpu& gpu() { return *gpu_; }
  Chain& chain() { return chain_; }

  /// If this is set, it is called when the inspected chain has drawn a subframe, and may read
  /// passes.
  std::function<Result<>()> examine;

 private:
  Result<> draw_to(Chain& chain, const Frame& frame, Format format);
  Format screen_format() const;

  std::unique_ptr<headless::Gpu> gpu_;
  Chain chain_;
  std::optional<Chain> plain_;
  Frame frame_;
  std::pair<Size, Format> output_;
};

}  // namespace halation::cli
