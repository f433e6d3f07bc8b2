#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "core/os/os.hpp"

namespace halation {

/// Runs one piece of work on a thread of its own, and keeps its outcome. Destroying it cancels the
/// work and waits, so declare it after everything that the work uses.
class BackgroundTask {
 public:
  /// The work should return soon after `is_cancelled` becomes true.
  using Work = std::function<Result<>(const std::atomic<bool>& is_cancelled)>;

  ~BackgroundTask() { cancel(); }

  /// Starts the work. Call it once. It fails only if the system cannot start a thread.
  Result<> start(Work work);

  /// These two may be called from any thread.
  void cancel() { is_cancelled_ = true; }
  bool is_done() const { return is_done_; }

  /// Waits for the work to end, and returns its outcome.
  const Result<>& wait();

 private:
  Result<> outcome_;
  std::atomic<bool> is_cancelled_ = false;
  std::atomic<bool> is_done_ = false;
  std::unique_ptr<os::Thread> thread_;  // It comes last, so that it is joined first.
};

}  // namespace halation
