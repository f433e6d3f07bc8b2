#include "runtime/vulkan/timers.hpp"

#include <algorithm>
#include <array>

namespace halation::runtime::vulkan {

Result<> Timers::prepare(const Recording& frame) {
  if (device_.properties.limits.timestampComputeAndGraphics == 0) return {};
  if (frame.frame_timer && frames_ == VK_NULL_HANDLE) {
    ASSIGN_OR_RETURN(frames_, make_pool(kMostFramesInFlight));
  }
  if (pass_count_ > 0 || frame.timed_programs == 0) return {};
  ASSIGN_OR_RETURN(passes_, make_pool(frame.timed_programs));
  pass_count_ = frame.timed_programs;
  return {};
}

Result<Owned<VkQueryPool>> Timers::make_pool(std::uint32_t timers) const {
  return device_.make(device_.CreateQueryPool, device_.DestroyQueryPool,
                      {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                       .queryType = VK_QUERY_TYPE_TIMESTAMP,
                       .queryCount = 2 * timers});
}

void Timers::start(VkCommandBuffer commands, VkQueryPool pool, std::uint32_t timer) const {
  device_.CmdResetQueryPool(commands, pool, 2 * timer, 2);
  device_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 2 * timer);
}

void Timers::stop(VkCommandBuffer commands, VkQueryPool pool, std::uint32_t timer) const {
  device_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 2 * timer + 1);
}

void Timers::begin_frame(VkCommandBuffer commands, const Recording& frame) const {
  if (frame.frame_timer && frames_ != VK_NULL_HANDLE) start(commands, frames_, *frame.frame_timer);
}

void Timers::end_frame(VkCommandBuffer commands, const Recording& frame) const {
  if (frame.frame_timer && frames_ != VK_NULL_HANDLE) stop(commands, frames_, *frame.frame_timer);
}

void Timers::begin_pass(VkCommandBuffer commands, const Recording& frame,
                        std::uint32_t program) const {
  if (program < std::min(pass_count_, frame.timed_programs)) start(commands, passes_, program);
}

void Timers::end_pass(VkCommandBuffer commands, const Recording& frame, std::uint32_t program) {
  if (program >= std::min(pass_count_, frame.timed_programs)) return;
  stop(commands, passes_, program);
  timed_passes_ = program + 1;
}

std::optional<Milliseconds> Timers::read(VkQueryPool pool, std::uint32_t timer,
                                         VkQueryResultFlags flags) const {
  std::array<std::uint64_t, 2> ticks{};
  if (device_.GetQueryPoolResults(device_.handle, pool, 2 * timer, 2, sizeof ticks, ticks.data(),
                                  sizeof ticks[0], VK_QUERY_RESULT_64_BIT | flags) != VK_SUCCESS)
    return std::nullopt;
  // A counter of fewer than 64 bits may have wrapped.
  const std::uint64_t elapsed = std::max(ticks[0], ticks[1]) - ticks[0];
  return Milliseconds(static_cast<double>(elapsed) * device_.properties.limits.timestampPeriod /
                      1e6);
}

std::vector<double> Timers::pass_times() const {
  std::vector<double> times;
  for (std::uint32_t pass = 0; pass < timed_passes_; ++pass) {
    const std::optional<Milliseconds> time = read(passes_, pass, VK_QUERY_RESULT_WAIT_BIT);
    if (!time) return {};
    times.push_back(time->count());
  }
  return times;
}

std::optional<Milliseconds> Timers::frame_time(std::uint32_t timer) const {
  return frames_ != VK_NULL_HANDLE ? read(frames_, timer, 0) : std::nullopt;
}

}  // namespace halation::runtime::vulkan
