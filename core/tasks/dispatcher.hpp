// The inside of a Scheduler: it decides which thread does which work, and when.
#pragma once

#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>

#include "core/os/os.hpp"
#include "core/tasks/scheduler.hpp"

namespace halation {

/// A task, which has one step, or a `for_each`, which has a step for each index.
struct ScheduledWork {
  std::shared_ptr<Dispatcher> dispatcher;
  std::function<void(std::size_t)> run_step;
  std::function<void()> on_done;
  std::atomic<bool> is_cancelled = false;
  std::atomic<bool> is_done = false;

  // The dispatcher's mutex guards the rest.
  ScheduledWork* root = this;  ///< A nested `for_each` has the priority of the outermost work.
  Priority own_priority = Priority::Urgent;
  std::size_t step_count = 1;
  std::size_t steps_started = 0;
  std::size_t steps_running = 0;
  std::exception_ptr failure;
  bool lacks_thread = false;  ///< Some steps were dropped, because no thread could be started.
  bool is_awaited = false;    ///< `wait_for_cancelled` is waiting for it.

  Priority priority() const { return root->own_priority; }
  std::size_t steps_queued() const { return step_count - steps_started; }
};

/// A thread needs one of `jobs` slots to work, and gives its slot up while it waits. The threads
/// and the tasks share the dispatcher, so it may outlive its Scheduler.
///
/// Idle work has a pool of threads of its own, because Linux lets no thread raise its priority
/// again. For the same reason a thread of that pool avoids starting threads for the other,
/// since they would inherit its priority.
class Dispatcher : public std::enable_shared_from_this<Dispatcher> {
 public:
  using Work = std::shared_ptr<ScheduledWork>;

  Dispatcher(unsigned jobs, unsigned idle_jobs) : normal_{jobs}, idle_{idle_jobs} {}

  void start(const Work& task);
  /// Starts the steps, runs some of them if this thread is a worker, and waits for them all.
  void run(const Work& steps);
  void cancel(ScheduledWork& task);
  void wait(ScheduledWork& work);
  void wait_for_cancelled();
  void shut_down();

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Threads = std::list<std::unique_ptr<os::Thread>>;

  struct Pool {
    unsigned limit;
    unsigned working = 0;  // These threads hold a slot.
    unsigned seeking = 0;  // These have no work yet, and wait for a slot.
  };

  struct Worker {
    Dispatcher* dispatcher;
    Pool& pool;
    ScheduledWork* work = nullptr;  // It is null while the thread holds no slot.
  };

  // A worker that has given up its slot in the middle of its work.
  struct Sleeper {
    const ScheduledWork* work;
    const ScheduledWork* awaited;  // It is null if the worker only gives way to other work.

    bool is_ready() const { return awaited == nullptr || awaited->is_done; }
  };

  static Worker*& this_thread();
  bool is_own_thread() const;
  bool is_low_priority_thread() const;
  Worker* slot_holder() const;

  // The rest need the mutex. Those that take the lock may release it for a while.
  Pool& pool_for(const ScheduledWork& work);
  Work next_for(const Pool& pool);
  bool has_slot_for(Priority priority) const;
  bool is_outranked(Priority priority) const;
  bool may_start(Priority priority) const;

  void serve(Pool& pool, Threads::iterator thread);
  void run_step(Lock& lock, Worker& worker, ScheduledWork& work);
  void drop_queued_steps(Lock& lock, ScheduledWork& work);
  void finish_if_over(Lock& lock, ScheduledWork& work);

  void wait(Lock& lock, ScheduledWork& work);
  void sleep(Lock& lock, Worker& worker, const ScheduledWork* awaited);
  template <class IsOver>
  void wait_until(Lock& lock, IsOver is_over);

  void start_threads(Lock& lock);
  void start_threads(Lock& lock, Pool& pool);
  bool start_thread(Pool& pool);
  std::unique_ptr<os::Thread> take_ended_thread();

  std::mutex mutex_;
  std::condition_variable changed_;
  Pool normal_;
  Pool idle_;
  std::list<Work> unfinished_;
  std::list<Sleeper> sleepers_;
  unsigned normal_waiters_ = 0;  // These threads start the workers that an idle thread must not.
  Threads threads_;
  // No thread can join itself, so each leaves that to the next one to end, or to a waiting host.
  std::unique_ptr<os::Thread> ended_;
  std::int64_t process_of_ended_ = 0;
};

}  // namespace halation
