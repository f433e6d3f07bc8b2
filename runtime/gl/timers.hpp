#pragma once

#include <array>

#include "runtime/device/backend.hpp"
#include "runtime/gl/api.hpp"

namespace halation::runtime::gl {

/// Measures the GPU time of passes and of frames. With a driver that has no timers, it does
/// nothing.
class Timers {
 public:
  explicit Timers(const Api& api) : api_(api) {}

  /// These surround a frame's steps, and each draw. They time what the recording asks for.
  void begin_frame(const Recording& frame);
  void end_frame(const Recording& frame) const;
  void begin_pass(const Recording& frame, std::uint32_t program) const;
  void end_pass(const Recording& frame, std::uint32_t program);

  std::vector<double> pass_times() const;
  std::optional<Milliseconds> frame_time(std::uint32_t timer) const;

 private:
  bool is_timed(const Recording& frame, std::uint32_t program) const;

  const Api& api_;
  std::vector<Object> passes_;
  std::uint32_t timed_passes_ = 0;
  // A frame has two timestamps, since a query of elapsed time could not nest in one of the host's.
  std::array<std::array<Object, 2>, kMostFramesInFlight> frames_;
};

}  // namespace halation::runtime::gl
