// The half of a Player that knows no device: which preset is wanted, which is shown, and its
// values.
#pragma once

#include <mutex>

#include "runtime/device/backend.hpp"
#include "runtime/player/edit_watcher.hpp"
#include "runtime/player/load_tracker.hpp"

namespace halation::runtime {

/// Guards a LoadTracker with a mutex, and runs the jobs that it asks for. Thread-safe.
class Selection {
 public:
  /// Holds the mutex for as long as it lives.
  struct LockedLoads {
    LoadTracker* operator->() const { return &loads; }

    std::unique_lock<std::mutex> lock;
    LoadTracker& loads;
  };

  /// `now` gives the time that paces the checks for edits.
  Selection(const Context& context, const PlayerOptions& options,
            EditWatcher::Now now = EditWatcher::Clock::now);
  /// Waits for the work that the player has cancelled, since that may use the host's callbacks.
  ~Selection();

  /// Calls a member of the LoadTracker, and then cancels and starts jobs to suit the result.
  template <class Change, class... Args>
  void change_loads(Change change, Args&&... args) {
    const std::lock_guard lock(mutex_);
    (loads_.*change)(std::forward<Args>(args)...);
    update_job();
  }

  // These do what Player's functions of the same names do.
  PlayerStatus status() const;
  Result<> set_parameter(std::string_view name, float value);
  Result<float> parameter(std::string_view name) const;
  void reset_parameters();
  std::vector<MenuEntry> menu() const;
  Result<Preset> preset() const;

  LockedLoads loads() { return {std::unique_lock(mutex_), loads_}; }

  /// Moves the loads on, and returns the preset that the Screen should build or keep, if any. Only
  /// the thread that draws may call it.
  Loaded update(Wait wait);

  const std::function<void()> wake;
  std::atomic<bool> is_menu_open = false;
  std::atomic<bool> wants_gpu_time = false;
  std::atomic<float> gpu_time = 0;  ///< In milliseconds; 0 if unknown.

 private:
  /// Cancels and starts jobs to suit the pending load. The mutex must be held.
  void update_job();

  Context context_;
  bool bakes_;
  std::optional<EditWatcher> watcher_;  // Only the thread that draws uses it.
  mutable std::mutex mutex_;            // It guards all that follows.
  LoadTracker loads_;
  std::shared_ptr<LoadJob> job_;
};

}  // namespace halation::runtime
