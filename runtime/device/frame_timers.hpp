#pragma once

#include "runtime/device/driver_habits.hpp"

namespace halation::runtime {

/// Decides which frames are timed, and collects each time a few frames later, without waiting.
class FrameTimers {
 public:
  FrameTimers(Backend& backend, DriverHabits& habits);

  /// Collects the time of the frame that last used the next timer. Call it before each frame.
  void collect();
  /// Returns the timer that the next frame should use, if that frame is to be timed.
  std::optional<std::uint32_t> timer_for(bool draws_new_program) const;
  /// Call it after each frame that was recorded.
  void end_frame(Milliseconds recording, bool drew_new_program);

  /// Has all later frames timed, and returns the GPU's time for the latest that is known.
  std::optional<Milliseconds> gpu_time();

 private:
  struct TimedFrame {
    Milliseconds recording;
    bool drew_new_program;
  };

  Backend& backend_;
  DriverHabits& habits_;
  std::vector<std::optional<TimedFrame>> frames_;  // There is one for each timer.
  std::uint32_t next_ = 0;
  bool follows_new_program_ = false;
  bool times_every_frame_ = false;
  std::optional<Milliseconds> gpu_time_;
};

}  // namespace halation::runtime
