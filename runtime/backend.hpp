// What a chain asks of a graphics API. A backend carries out frame plans, and knows nothing about
// presets.
#pragma once

#include <variant>

#include "core/errors.hpp"
#include "halation/chain.hpp"
#include "runtime/chain_description.hpp"

namespace halation::runtime {

/// The host's images for one frame, in the terms of one API.
using HostTargets = std::variant<VulkanTargets, GlTargets, D3D11Targets, D3D12Targets>;

/// How long a call may block to get programs ready.
enum class Wait {
  Never,       ///< Do one small step.
  UntilReady,  ///< Do all that is left, so that no later frame stalls.
  ForDraw,     ///< A frame follows at once, so leave out what it would do anyway.
};

/// The device's objects for the programs of a plan. Sets with the same code share its objects.
class ProgramSet {
 public:
  virtual ~ProgramSet() = default;

  /// Advances pipeline and texture creation, and returns true once all is ready. An error names the
  /// pass, if one caused it, and comes back on every later call.
  virtual Result<bool> prepare(Wait wait) = 0;
  /// Asks unfinished work to stop, without waiting. `prepare` then fails with `cancelled`.
  virtual void cancel() = 0;
};

/// Each backend's folder has a `create_backend` that takes Services and the host's device. Calls
/// come from one thread at a time.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Says what the device can do. The planner works around what it cannot.
  virtual DeviceTraits traits() const = 0;

  /// Makes what every frame needs. It is called once, and `chain` outlives the backend.
  virtual Result<> start(const ChainDescription& chain) = 0;

  /// Begins to build what frames like the `samples` need. There is at least one, and they differ
  /// only in their sizes. The set must not outlive the backend. Unless `is_cached`, the driver's
  /// binaries are not stored.
  virtual Result<std::shared_ptr<ProgramSet>> build(std::vector<FramePlan> samples,
                                                    bool is_cached) = 0;

  /// Fails if the targets are incomplete, for another API, or not what the frame says that they
  /// are. It is called before the frame is planned, so that such an error keeps the history.
  virtual Result<> accept_targets(const Frame& frame, const HostTargets& targets) = 0;

  /// Carries out one plan, with a prepared set that has the plan's passes. It builds whatever the
  /// set's samples did not foresee, which may be other code for the copy program.
  virtual Result<> draw(const FramePlan& plan, const std::shared_ptr<ProgramSet>& programs,
                        const HostTargets& targets) = 0;

  /// Swaps Target images with a backend of the same kind on the same device.
  virtual Result<> swap_targets(Backend& other) = 0;

  /// Returns the GPU time of each timed program in the last frame, in milliseconds.
  virtual std::vector<double> pass_times() = 0;

  /// Cancels the backend's own background work without waiting, and returns true once none is left.
  virtual bool wind_down() { return true; }

  /// Keeps the backend and its program sets from making calls that a lost device forbids when they
  /// are destroyed, which is all that may follow.
  virtual void abandon() = 0;
};

inline Result<> check_frames_in_flight(std::uint32_t count) {
  constexpr std::uint32_t kMost = 32;
  if (count > 0 && count <= kMost) return {};
  return error(Code::BadArgument, "frames in flight must be from 1 to {}", kMost);
}

/// Returns the error for targets of another API.
inline Diagnostic wrong_api() {
  return error(Code::BadArgument, "the chain was created for another graphics API");
}

}  // namespace halation::runtime
