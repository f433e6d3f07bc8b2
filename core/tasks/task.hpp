#pragma once

#include <memory>
#include <optional>

#include "halation/result.hpp"

namespace halation {

struct ScheduledWork;

/// The part of a Task that does not depend on the type of its result.
class TaskHandle {
 public:
  TaskHandle() = default;
  TaskHandle(TaskHandle&& other) noexcept = default;
  TaskHandle& operator=(TaskHandle&& other) noexcept;
  ~TaskHandle() { cancel(); }

  explicit operator bool() const { return work_ != nullptr; }

  /// Returns whether the work has ended and its callable is destroyed. An empty task is done.
  bool is_done() const;
  /// Asks the work to stop, and does not wait. Work that has not started never starts.
  void cancel();

 protected:
  explicit TaskHandle(std::shared_ptr<ScheduledWork> work) : work_(std::move(work)) {}

  void wait_until_done();
  Diagnostic why_it_never_ran() const;

 private:
  std::shared_ptr<ScheduledWork> work_;
};

/// Work that a Scheduler runs in the background. Destroying a task, or assigning to it, cancels the
/// work and never waits, so the work must own all that it uses. Any thread may call `is_done` and
/// `cancel`, even while another waits.
template <class T = std::monostate>
class Task : public TaskHandle {
 public:
  Task() = default;

  /// Makes the task urgent, waits for it, and returns its result. That is an error if the task was
  /// cancelled before it started, or had no thread to run on. The task must not be empty.
  Result<T>& wait() {
    wait_until_done();
    if (!*outcome_) outcome_->emplace(why_it_never_ran());
    return **outcome_;
  }

 private:
  friend class Scheduler;
  using Outcome = std::optional<Result<T>>;

  Task(std::shared_ptr<ScheduledWork> work, std::shared_ptr<Outcome> outcome)
      : TaskHandle(std::move(work)), outcome_(std::move(outcome)) {}

  std::shared_ptr<Outcome> outcome_;
};

}  // namespace halation
