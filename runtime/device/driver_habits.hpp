#pragma once

#include "loader/services.hpp"
#include "runtime/device/backend.hpp"

namespace halation::runtime {

/// Learns whether a driver can be given new programs during play, from how long new programs have
/// held up frames so far. A driver that caches its work shows this only once for each program, so
/// the evidence is kept in the context's cache.
class DriverHabits {
 public:
  DriverHabits(const Backend& backend, const loader::Services& services)
      : backend_(backend), services_(services) {}

  /// Starts to read the evidence of earlier runs, unless it has been read.
  void recall();
  bool builds_in_background();

  /// Counts a new program that is about to be drawn. `stall` is the time that building it has taken
  /// from the drawing thread.
  void count_program(Milliseconds stall);
  /// Counts what a frame cost to record and to draw. Give each frame that drew a new program, in
  /// order, and then a frame that did not.
  void count_frame(Milliseconds cost, bool drew_new_program);

 private:
  struct Evidence {
    float programs = 0;
    float stall_milliseconds = 0;
  };

  Digest key() const;
  void add_recalled();

  const Backend& backend_;
  const loader::Services& services_;
  Evidence known_;
  Evidence latest_;  // The first draws of these programs are not yet timed.
  Milliseconds first_frames_cost_{};
  int first_frames_ = 0;
  bool has_recalled_ = false;
  Task<Evidence> recall_;
};

}  // namespace halation::runtime
