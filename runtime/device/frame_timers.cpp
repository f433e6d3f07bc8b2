#include "runtime/device/frame_timers.hpp"

#include <algorithm>
#include <utility>

namespace halation::runtime {

// An API that has no frames in flight of ours still lets its driver queue up to three.
FrameTimers::FrameTimers(Backend& backend, DriverHabits& habits)
    : backend_(backend), habits_(habits), frames_(std::max(backend.frames_in_flight(), 4U)) {}

void FrameTimers::collect() {
  const std::optional<TimedFrame> frame = std::exchange(frames_[next_], std::nullopt);
  if (!frame) return;
  const std::optional<Milliseconds> drawing = backend_.frame_time(next_);
  if (drawing) gpu_time_ = drawing;
  habits_.count_frame(frame->recording + drawing.value_or(Milliseconds()), frame->drew_new_program);
}

std::optional<std::uint32_t> FrameTimers::timer_for(bool draws_new_program) const {
  if (!times_every_frame_ && !draws_new_program && !follows_new_program_) return std::nullopt;
  return next_;
}

void FrameTimers::end_frame(Milliseconds recording, bool drew_new_program) {
  if (timer_for(drew_new_program)) frames_[next_] = TimedFrame{recording, drew_new_program};
  follows_new_program_ = drew_new_program;
  next_ = (next_ + 1) % static_cast<std::uint32_t>(frames_.size());
}

std::optional<Milliseconds> FrameTimers::gpu_time() {
  times_every_frame_ = true;
  return gpu_time_;
}

}  // namespace halation::runtime
