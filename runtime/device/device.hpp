// The host's GPU, as chains and players see it. The chains of one player share a Device.
#pragma once

#include "runtime/device/captures.hpp"
#include "runtime/device/frame_timers.hpp"
#include "runtime/device/pipeline_set.hpp"

namespace halation::runtime {

struct DrawOrder {
  const FramePlan& plan;
  PipelineSet& pipelines;  ///< They are prepared.
  const std::shared_ptr<ImageTable>& images;
  std::uint32_t timed_programs = 0;
  bool hides_wait = false;  ///< The user would not notice if this frame waited for the driver.
  std::span<PipelineSet* const> sets_to_warm_up{};
  const Labels* labels = nullptr;  ///< It is null unless the backend takes labels.
};

/// Call it from one thread at a time. Destroying it waits only for its own build jobs.
class Device {
 public:
  static Result<std::shared_ptr<Device>> open(const Context& context, NewBackend backend);
  /// Returns a device without a backend, for a host that carries out the plans itself.
  static Result<std::shared_ptr<Device>> open(const Context& context, DeviceTraits traits,
                                              AnyTarget target);

  Device(const Context& context, std::unique_ptr<Backend> backend, DeviceTraits traits,
         std::vector<AnyTarget> targets);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const DeviceTraits& traits() const { return traits_; }
  /// The first is the target to compile sources for.
  const std::vector<AnyTarget>& runnable_targets() const { return targets_; }
  Result<> check_runnable(AnyTarget target) const;
  /// Returns null if the host carries out the plans.
  Backend* backend() const { return backend_.get(); }

  /// Returns whether new programs can be built and swapped in without holding up a frame. A host
  /// that carries out the plans builds each program in the frame that first has it, unless it can
  /// `prepare`.
  bool builds_in_background() {
    return builder_ ? builder_->habits().builds_in_background()
                    : traits_.prepare && !traits_.compiles_at_first_draw;
  }
  /// Has all later frames timed, and returns the GPU's time for the latest that is known.
  std::optional<Milliseconds> gpu_time() { return timers_ ? timers_->gpu_time() : std::nullopt; }

  /// Has the next frame that draws a picture also copy it, for `done`.
  void capture(Captures::Done done);
  bool has_captures() const { return captures_.has_copies(); }
  /// Delivers the copies now. The GPU must have finished all frames.
  void finish_captures() { captures_.collect(UINT64_MAX); }

  // These two need a backend.
  std::shared_ptr<PipelineSet> build(ImageTable& images, PipelineOrder order);
  /// The device keeps what a frame uses until the frame has finished, so a chain may be destroyed
  /// at any time.
  Result<> draw(const DrawOrder& order);

  /// Returns whether chains on the two devices can swap their images.
  bool is_same_as(const Device& other) const;
  /// Lets go of a device that was lost. It and its chains can then only be destroyed.
  void abandon();

  /// If this is not empty, it is called on any thread when background work needs the drawing
  /// thread.
  std::function<void()> wake;

 private:
  struct FrameInFlight {
    std::vector<Handle> pipelines;
    std::shared_ptr<ImageTable> images;
  };

  Result<> record(const DrawOrder& order, const FramePlan& plan,
                  std::span<BuiltPipeline* const> warm_ups, std::optional<Rect> captured = {});
  void collect_captures();
  bool record_with_capture(const DrawOrder& order);

  std::unique_ptr<Backend> backend_;
  DeviceTraits traits_;
  std::vector<AnyTarget> targets_;
  std::optional<PipelineBuilder> builder_;
  std::optional<FrameTimers> timers_;
  std::vector<FrameInFlight> frames_;
  Captures captures_;
  std::uint64_t frames_drawn_ = 0;
};

}  // namespace halation::runtime
