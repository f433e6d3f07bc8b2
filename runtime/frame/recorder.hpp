#pragma once

#include <span>

#include "runtime/frame/frame_images.hpp"
#include "runtime/frame/redraw_filter.hpp"

namespace halation::runtime {

/// Turns a graph into the steps and the uniforms of each frame. It allocates only in the first
/// frames of a graph.
class FrameRecorder {
 public:
  FrameRecorder(const CompiledPreset<AnyTarget>& compiled, std::uint32_t history_depth,
                const DeviceTraits& device);
  FrameRecorder(const FrameRecorder&) = delete;
  FrameRecorder& operator=(const FrameRecorder&) = delete;

  FramePlan& plan() { return plan_; }
  const FramePlan& plan() const { return plan_; }

  /// Prepares for the frames of another graph.
  void adopt(const RenderGraph& graph);

  /// Empties the plan, and describes the host's images in it.
  void begin(const Frame& frame);
  /// Moves history and feedback on, and adds the steps of a whole frame.
  void record_frame(const RenderGraph& graph, const Frame& frame, std::span<const float> values);
  /// Adds the steps of a graph's nodes alone, with the images as the last frame left them.
  void record_nodes(const RenderGraph& graph, const Frame& frame, std::span<const float> values);
  /// Removes the recorded draws whose picture is still in place.
  void drop_redraws(bool repeats_input) { redraws_.apply(plan_, images_, repeats_input); }

  /// Returns whether a frame has been recorded since the images were last forgotten.
  bool has_images() const { return has_images_; }
  /// Resets the history and the feedback.
  void forget_images();
  void continue_from(FrameRecorder& other);

 private:
  void record_node(const RenderGraph& graph, const Node& node, const Frame& frame);
  void write_uniforms(const RenderGraph& graph, const Node& node, const Frame& frame,
                      std::span<const float> values);

  const DeviceTraits& device_;
  AnyTarget target_;
  std::array<bool, 32> is_filterable_{};  // It is indexed by Format.
  FramePlan plan_;
  FrameImages images_;
  RedrawFilter redraws_;
  bool has_images_ = false;
  std::vector<std::uint32_t> drawn_levels_;  // Says for each texture how many levels were drawn.
};

/// Returns the part of the output that the frame's viewport covers.
Rect visible_viewport(const Frame& frame);

}  // namespace halation::runtime
