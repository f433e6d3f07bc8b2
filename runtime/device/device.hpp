// The host's GPU, as chains and players see it. The chains of one player share a Device.
#pragma once

#include "runtime/device/pipeline_set.hpp"

namespace halation::runtime {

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

  // These two need a backend.
  std::shared_ptr<PipelineSet> build(ImageTable& images, PipelineOrder order);
  /// Carries out a plan with a prepared set. The device keeps what the frame uses until the frame
  /// has finished, so a chain may be destroyed at any time.
  Result<> draw(const FramePlan& plan, PipelineSet& pipelines,
                const std::shared_ptr<ImageTable>& images, std::uint32_t timed_programs);

  /// Returns whether chains on the two devices can swap their images.
  bool is_same_as(const Device& other) const;
  /// Lets go of a device that was lost. It and its chains can then only be destroyed.
  void abandon();

 private:
  struct FrameInFlight {
    std::vector<Handle> pipelines;
    std::shared_ptr<ImageTable> images;
  };

  std::unique_ptr<Backend> backend_;
  DeviceTraits traits_;
  std::vector<AnyTarget> targets_;
  std::optional<PipelineBuilder> builder_;
  std::vector<FrameInFlight> frames_;
  std::uint64_t frames_drawn_ = 0;
};

}  // namespace halation::runtime
