// Takes pictures from an input, through a renderer, to an output.
#pragma once

#include "cli/render/frame_options.hpp"
#include "cli/render/output.hpp"
#include "cli/render/renderer.hpp"

namespace halation::cli {

struct PlaybackOptions {
  FrameOptions frame{};
  std::uint32_t frames = 0;  ///< 0 means one frame of a still, and all of any other input.
  std::uint32_t scroll = 0;
  bool separates_pictures = false;  ///< Each picture starts from no history and no feedback.
  std::uint32_t warm_up_frames = 0;
  bool warms_up_until_settled = false;  ///< Then `warm_up_frames` is only a limit.
};

struct Played {
  std::uint64_t frames = 0;
  std::uint64_t warm_up_frames = 0;
  bool has_settled = true;
  Image last_picture;
};

/// `output` may be null. If the input fails, the frames before that are still written.
Result<Played> play(Input& input, Renderer& renderer, Output* output,
                    const PlaybackOptions& options);

}  // namespace halation::cli
