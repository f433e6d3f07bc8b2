// What a chain asks of Vulkan or OpenGL, apart from drawing.
#pragma once

#include "core/errors.hpp"
#include "runtime/plan/planner.hpp"

namespace halation {

class Backend {
 public:
  virtual ~Backend() = default;

  virtual DeviceTraits traits() const = 0;
  /// Called once. `planner` outlives the backend.
  virtual Result<> start(const Planner& planner) = 0;
  /// Only if it may `wait` does it block for work on other threads.
  virtual Result<bool> prepare(bool wait) = 0;
  /// Trades Target images with a backend of the same kind on the same device.
  virtual Result<> trade_targets(Backend& other) = 0;
  virtual std::vector<double> pass_times() = 0;
};

class VulkanBackend : public Backend {
 public:
  static Result<std::unique_ptr<VulkanBackend>> create(const Context& context,
                                                       const VulkanDevice& device);
  virtual Result<> draw(const FramePlan& plan, const VulkanTargets& targets) = 0;
};

class GlBackend : public Backend {
 public:
  static Result<std::unique_ptr<GlBackend>> create(const Context& context, const GlDevice& device);
  virtual Result<> draw(const FramePlan& plan, const GlTargets& targets) = 0;
};

/// Numbers every distinct Sampler, so that a backend can keep them in an array.
inline constexpr std::size_t kSamplerCount = std::size_t{2} * 3 * 4;
constexpr std::size_t number_of(Sampler sampler) {
  return (static_cast<std::size_t>(sampler.wrap) * 3 + static_cast<std::size_t>(sampler.mip)) * 2 +
         (sampler.linear ? 1 : 0);
}

/// Swaps the elements that hold a Target in `theirs`.
template <class GpuImage>
void swap_targets(std::vector<GpuImage>& ours, std::vector<GpuImage>& theirs) {
  ours.resize(std::max(ours.size(), theirs.size()));
  theirs.resize(ours.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (theirs[i].description.role == PlannedImage::Role::Target) std::swap(ours[i], theirs[i]);
  }
}

/// What a program takes of something, and the device's limit on it.
struct DeviceLimit {
  std::uint64_t needed;
  const char* unit;
  const char* name;  ///< As the API spells it.
  std::uint64_t available;
};

/// Names the first limit that is passed.
Result<> check_device_limits(std::span<const DeviceLimit> limits);

/// Blames the shader behind a program.
Diagnostic in_program(const Planner& planner, std::uint32_t program, Diagnostic diagnostic);

}  // namespace halation
