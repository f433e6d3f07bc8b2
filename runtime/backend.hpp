// What a chain asks of a graphics API. A backend carries out frame plans, and knows nothing about
// presets.
#pragma once

#include <variant>

#include "core/errors.hpp"
#include "halation/chain.hpp"
#include "runtime/chain_description.hpp"

namespace halation::runtime {

/// The host's images for one frame, in the terms of one API.
using HostTargets = std::variant<VulkanTargets, GlTargets>;

/// Each backend's folder has a `create_backend` that takes Services and the host's device. Calls
/// come from one thread at a time.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Says what the device can do. The planner works around what it cannot.
  virtual DeviceTraits traits() const = 0;

  /// Begins to build what the chain needs. It is called once, and `chain` outlives the backend.
  virtual Result<> start(const ChainDescription& chain) = 0;

  /// Advances pipeline and texture creation, and returns true once all is ready. With `wait`, it
  /// blocks until background work ends.
  virtual Result<bool> prepare(bool wait) = 0;

  /// Fails if the targets are incomplete or for another API. It is called before the frame is
  /// planned, so that such an error does not discard the history.
  virtual Result<> check_targets(const HostTargets& targets) const = 0;

  /// Carries out one plan, after finishing any preparation that it needs.
  virtual Result<> draw(const FramePlan& plan, const HostTargets& targets) = 0;

  /// Swaps Target images with a backend of the same kind on the same device.
  virtual Result<> swap_targets(Backend& other) = 0;

  /// Returns the GPU time of each timed program in the last frame, in milliseconds.
  virtual std::vector<double> pass_times() = 0;
};

/// Returns the error for targets of another API.
inline Diagnostic wrong_api() {
  return error(Code::BadArgument, "the chain was created for another graphics API");
}

}  // namespace halation::runtime
