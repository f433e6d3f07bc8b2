#pragma once

#include "runtime/device/backend.hpp"
#include "runtime/vulkan/device.hpp"

namespace halation::runtime::vulkan {

/// Measures the GPU time of passes and of frames. With a device that has no timers, it does
/// nothing.
class Timers {
 public:
  explicit Timers(const Device& device) : device_(device) {}

  /// Makes the queries that a recording asks for. Only the first call with any passes counts.
  Result<> prepare(const Recording& frame);

  /// These surround a frame's steps, and each draw.
  void begin_frame(VkCommandBuffer commands, const Recording& frame) const;
  void end_frame(VkCommandBuffer commands, const Recording& frame) const;
  void begin_pass(VkCommandBuffer commands, const Recording& frame, std::uint32_t program) const;
  void end_pass(VkCommandBuffer commands, const Recording& frame, std::uint32_t program);

  std::vector<double> pass_times() const;
  std::optional<Milliseconds> frame_time(std::uint32_t timer) const;

 private:
  // Each timer is a pair of timestamps.
  Result<Owned<VkQueryPool>> make_pool(std::uint32_t timers) const;
  void start(VkCommandBuffer commands, VkQueryPool pool, std::uint32_t timer) const;
  void stop(VkCommandBuffer commands, VkQueryPool pool, std::uint32_t timer) const;
  std::optional<Milliseconds> read(VkQueryPool pool, std::uint32_t timer,
                                   VkQueryResultFlags flags) const;

  const Device& device_;
  Owned<VkQueryPool> frames_;
  Owned<VkQueryPool> passes_;
  std::uint32_t pass_count_ = 0;
  std::uint32_t timed_passes_ = 0;
};

}  // namespace halation::runtime::vulkan
