#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <type_traits>

#include "core/errors.hpp"
#include "core/tasks/task.hpp"

namespace halation {

enum class Priority {
  Urgent,  ///< A caller or a frame is waiting.
  Normal,  ///< The user has asked for the work, but nobody is waiting yet.
  Idle,    ///< No frame needs the work. It runs at a low priority, and leaves a core free.
};

class Dispatcher;

/// Runs a context's work on threads whose stacks are deep enough for the shader compilers. At most
/// `jobs` threads work at once, and a thread ends when there is nothing for it to do. Thread-safe.
///
/// Work gives way to more urgent work between the calls of a `for_each`, and while it waits. So it
/// must not call `for_each` or `wait` while it holds a lock that other work needs.
///
/// In a build without threads, all work runs at once on the calling thread.
class Scheduler {
 public:
  /// This is 32 MiB, or 16 on a 32-bit system, whose frames and address space are smaller.
  static constexpr std::size_t kStackBytes = sizeof(void*) * (std::size_t{4} << 20);

  /// 0 jobs means one for each core, and 0 cores means as many as the machine has.
  explicit Scheduler(unsigned jobs, unsigned cores = 0);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  /// Cancels every task. It waits for the threads to end, unless it runs on one of them.
  ~Scheduler();

  /// Starts `work(const std::atomic<bool>& is_cancelled)`, which returns a Result. The work should
  /// return soon after the flag becomes true. Unless the task is cancelled, its thread calls
  /// `on_done` once `is_done` is true.
  template <class Work>
  auto start(Priority priority, Work work, const std::function<void()>& on_done = {}) {
    return start_for(std::type_identity<std::invoke_result_t<Work&, const std::atomic<bool>&>>(),
                     priority, std::make_shared<Work>(std::move(work)), on_done);
  }

  /// Calls `body` with each index from 0 to `count` - 1, starting them in order, and waits for all
  /// of them. The calls have the priority of the calling task. On a host's thread they are urgent,
  /// and none runs on that thread. The first exception stops new calls from starting, and is
  /// rethrown.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& body);

  /// Waits for the tasks that have been cancelled or dropped to end. Whatever the host frees calls
  /// this last, since the host may then free its callbacks or its device, or unload the library.
  void wait_for_cancelled();

 private:
  template <class T, class Work>
  Task<T> start_for(std::type_identity<Result<T>> /*result*/, Priority priority,
                    std::shared_ptr<Work> work, const std::function<void()>& on_done) {
    auto outcome = std::make_shared<typename Task<T>::Outcome>();
    auto scheduled = submit(
        priority,
        [outcome, work = std::move(work)](const std::atomic<bool>& is_cancelled) {
          outcome->emplace(catching([&] { return (*work)(is_cancelled); }));
        },
        on_done);
    return Task<T>(std::move(scheduled), std::move(outcome));
  }

  std::shared_ptr<ScheduledWork> submit(Priority priority,
                                        std::function<void(const std::atomic<bool>&)> body,
                                        const std::function<void()>& on_done);

  std::shared_ptr<Dispatcher> dispatcher_;
};

}  // namespace halation
