#pragma once

#include <chrono>

#include "core/tasks/scheduler.hpp"
#include "runtime/player/preset_source.hpp"

namespace halation::runtime {

/// Checks a preset's files for edits twice a second, as an idle task. Use it on one thread at a
/// time.
class EditWatcher {
 public:
  using Clock = std::chrono::steady_clock;
  using Now = std::function<Clock::time_point()>;

  EditWatcher(Scheduler& scheduler, Now now) : scheduler_(scheduler), now_(std::move(now)) {}

  /// Returns true once a check has found that the files differ from `version`. Otherwise it starts
  /// the next check, if one is due. With `waits`, it first waits for a check that is running.
  bool is_edited(const PresetVersion& version, bool waits);
  /// Puts off the next check, since the files have just been read.
  void postpone();

 private:
  Scheduler& scheduler_;
  Now now_;
  Clock::time_point next_check_;
  PresetVersion checked_;
  Task<bool> check_;
};

}  // namespace halation::runtime
