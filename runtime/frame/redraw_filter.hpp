#pragma once

#include "runtime/frame/frame_images.hpp"

namespace halation::runtime {

/// Removes from each plan the draws whose picture is already in place, and those that only such
/// draws read. It numbers the pictures: a draw with the same uniforms and the same input pictures
/// as it had last time gives the same picture.
class RedrawFilter {
 public:
  /// Forgets every picture. Call it when the graph changes.
  void reset() { is_reset_ = true; }

  /// It allocates only after a reset.
  void apply(FramePlan& plan, const FrameImages& images, bool repeats_input);

 private:
  using Picture = std::uint64_t;

  struct LastDraw {
    Picture picture = 0;
    std::vector<Picture> inputs;
  };
  struct ImageState {
    Picture held = 0;     // What the image holds before the plan runs.
    Picture planned = 0;  // What it would hold at the current step, if no step were removed.
    bool is_written = false;
    bool is_wanted = false;
  };
  struct StepState {
    Picture picture = 0;
    bool is_in_place = false;
    bool is_needed = false;
  };

  void start_afresh(const FramePlan& plan);
  Picture picture_drawn_by(const FramePlan& plan, const Step& step);
  void number_pictures(const FramePlan& plan);
  void find_needed_steps(const FramePlan& plan);

  bool is_reset_ = true;
  Picture newest_ = 0;
  std::vector<LastDraw> last_draws_;  // Every frame of a graph has the same draws to a first level.
  std::size_t draws_ = 0;             // Counts those in this plan so far.
  std::vector<std::uint8_t> last_uniforms_;
  std::vector<ImageState> images_;
  std::vector<StepState> steps_;
};

}  // namespace halation::runtime
