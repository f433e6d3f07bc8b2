#pragma once

#include "runtime/graph/render_graph.hpp"

namespace halation::runtime {

/// Gives a graph's images their numbers in a plan, and turns history and feedback from frame to
/// frame. The images that outlive a frame keep their numbers when the graph changes.
///
/// The order is: input, output, the layer's copy, textures, two black pixels, a pair for each
/// pass's feedback, history, and scratch images.
class FrameImages {
 public:
  /// It describes the images in `plan`, and adds a step there to clear each that starts black.
  FrameImages(FramePlan& plan, const CompiledPreset<AnyTarget>& compiled,
              std::uint32_t history_depth);

  /// Frees what a new graph does not use. A texture stays once it is in use, so that a slider
  /// cannot have it uploaded again and again.
  void adopt(const RenderGraph& graph);
  /// Moves history and feedback on, and makes any of their images that are missing.
  void start_frame(const RenderGraph& graph, bool is_paused);

  std::uint32_t to_read(const RenderGraph& graph, ImageRef source);
  /// Writing the history moves its pictures back by one frame.
  std::uint32_t to_write(const RenderGraph& graph, ImageId image);
  /// Returns whether later frames read the image with this number.
  bool is_persistent(std::size_t number) const {
    return number >= first_feedback_ && number < first_scratch_;
  }

  /// Drops every image but the host's and the textures.
  void forget();
  /// Takes over the history and the feedback of a chain with as many passes and textures.
  void continue_from(const FrameImages& other);

 private:
  std::uint32_t number_of(const GraphImage& image, std::uint32_t age) const;
  bool exists(std::uint32_t number) const;
  bool clear_if_new(std::uint32_t number, const PlannedImage& image, bool is_opaque = false);

  FramePlan& plan_;
  std::uint32_t first_black_;
  std::uint32_t first_feedback_;
  std::uint32_t first_history_;
  std::uint32_t first_scratch_;
  std::vector<std::uint32_t> history_;  // Newest first. The last is a spare, to be written next.
  bool is_odd_frame_ = false;
  // A chain that starts during a pause treats the picture as if it had always been there.
  bool has_short_history_ = false;     // The oldest picture stands in for the missing ones.
  std::uint32_t settling_frames_ = 0;  // Feedback moves on in this many more paused frames.
};

}  // namespace halation::runtime
