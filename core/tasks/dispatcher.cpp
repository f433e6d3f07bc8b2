#include "core/tasks/dispatcher.hpp"

#include <algorithm>
#include <utility>

namespace halation {
namespace {

bool is_more_urgent(Priority left, Priority right) { return left < right; }

void run_without_threads(ScheduledWork& work) {
  // This sets the locale and the rounding, as a worker does.
  os::Thread::start(Scheduler::kStackBytes, [&] {
    try {
      while (work.steps_queued() > 0) work.run_step(work.steps_started++);
    } catch (...) {
      work.failure = std::current_exception();
    }
  });
  work.run_step = nullptr;
  work.is_done = true;
  if (work.on_done) std::exchange(work.on_done, nullptr)();
}

}  // namespace

void Dispatcher::start(const Work& task) {
  if (!os::has_threads()) return run_without_threads(*task);
  Lock lock(mutex_);
  unfinished_.push_back(task);
  changed_.notify_all();
  start_threads(lock);
}

void Dispatcher::run(const Work& steps) {
  if (!os::has_threads()) return run_without_threads(*steps);
  Worker* const worker = slot_holder();
  Lock lock(mutex_);
  if (worker != nullptr) steps->root = worker->work->root;
  unfinished_.push_back(steps);
  changed_.notify_all();
  // Once an idle task has become urgent, its thread leaves the steps to faster ones.
  while (worker != nullptr && steps->steps_queued() > 0 && &pool_for(*steps) == &worker->pool) {
    if (is_outranked(steps->priority())) {
      sleep(lock, *worker, nullptr);
    } else {
      run_step(lock, *worker, *steps);
    }
  }
  wait(lock, *steps);
}

void Dispatcher::cancel(ScheduledWork& task) {
  task.is_cancelled = true;
  if (task.is_done || os::has_ended_other_threads()) return;
  Lock lock(mutex_);
  drop_queued_steps(lock, task);
}

void Dispatcher::wait(ScheduledWork& work) {
  if (work.is_done || os::has_ended_other_threads()) return;
  Lock lock(mutex_);
  work.own_priority = Priority::Urgent;
  wait(lock, work);
}

void Dispatcher::wait_for_cancelled() {
  // A host may call `exit` from a callback, which then frees its static objects on a worker.
  if (is_own_thread() || os::has_ended_other_threads()) return;
  Lock lock(mutex_);
  // Tasks that are cancelled from now on are not waited for, or the wait might never end.
  for (const Work& each : unfinished_) {
    if (!each->is_cancelled) continue;
    each->own_priority = Priority::Urgent;
    each->is_awaited = true;
  }
  wait_until(lock, [&] { return std::ranges::none_of(unfinished_, &ScheduledWork::is_awaited); });
}

void Dispatcher::shut_down() {
  if (os::has_ended_other_threads()) return;
  Lock lock(mutex_);
  const auto next_live_task = [&] {
    const auto found = std::ranges::find_if(unfinished_, [](const Work& each) {
      return each->root == each.get() && !each->is_cancelled;
    });
    return found != unfinished_.end() ? *found : nullptr;
  };
  while (const Work task = next_live_task()) {
    task->is_cancelled = true;
    drop_queued_steps(lock, *task);
  }
  if (is_own_thread()) return;
  wait_until(lock, [&] { return threads_.empty(); });
  const auto ended = take_ended_thread();
  lock.unlock();
}

Dispatcher::Worker*& Dispatcher::this_thread() {
  thread_local Worker* worker = nullptr;
  return worker;
}

bool Dispatcher::is_own_thread() const {
  return this_thread() != nullptr && this_thread()->dispatcher == this;
}

bool Dispatcher::is_low_priority_thread() const {
  return is_own_thread() && &this_thread()->pool == &idle_;
}

Dispatcher::Worker* Dispatcher::slot_holder() const {
  return is_own_thread() && this_thread()->work != nullptr ? this_thread() : nullptr;
}

Dispatcher::Pool& Dispatcher::pool_for(const ScheduledWork& work) {
  return work.priority() == Priority::Idle ? idle_ : normal_;
}

Dispatcher::Work Dispatcher::next_for(const Pool& pool) {
  Work best;
  for (const Work& each : unfinished_) {
    if (each->steps_queued() == 0 || &pool_for(*each) != &pool) continue;
    if (!best || is_more_urgent(each->priority(), best->priority())) best = each;
  }
  return best;
}

bool Dispatcher::has_slot_for(Priority priority) const {
  return normal_.working + idle_.working < normal_.limit &&
         (priority != Priority::Idle || idle_.working < idle_.limit);
}

bool Dispatcher::is_outranked(Priority priority) const {
  const auto is_queued_ahead = [&](const Work& each) {
    return each->steps_queued() > 0 && is_more_urgent(each->priority(), priority);
  };
  const auto is_ready_ahead = [&](const Sleeper& each) {
    return each.is_ready() && is_more_urgent(each.work->priority(), priority);
  };
  return std::ranges::any_of(unfinished_, is_queued_ahead) ||
         std::ranges::any_of(sleepers_, is_ready_ahead);
}

// Work that has begun goes before new work of the same priority, which keeps the sleepers few.
bool Dispatcher::may_start(Priority priority) const {
  return has_slot_for(priority) && !is_outranked(priority) &&
         std::ranges::none_of(sleepers_, [&](const Sleeper& each) {
           return each.is_ready() && each.work->priority() == priority;
         });
}

void Dispatcher::serve(Pool& pool, Threads::iterator thread) {
  if (&pool == &idle_) os::lower_thread_priority();
  Worker worker{this, pool};
  this_thread() = &worker;
  Lock lock(mutex_);
  while (const Work work = next_for(pool)) {
    if (!may_start(work->priority())) {
      changed_.wait(lock);
      continue;
    }
    // Work of one priority takes turns, so that a long `for_each` does not hold up a short one.
    unfinished_.splice(unfinished_.end(), unfinished_, std::ranges::find(unfinished_, work));
    --pool.seeking;
    ++pool.working;
    run_step(lock, worker, *work);
    --pool.working;
    ++pool.seeking;
    changed_.notify_all();
  }
  --pool.seeking;
  this_thread() = nullptr;
  const auto earlier = take_ended_thread();
  ended_ = std::move(*thread);
  process_of_ended_ = os::process_id();
  threads_.erase(thread);
  changed_.notify_all();
  lock.unlock();
}

void Dispatcher::run_step(Lock& lock, Worker& worker, ScheduledWork& work) {
  const std::size_t step = work.steps_started++;
  ++work.steps_running;
  ScheduledWork* const outer = std::exchange(worker.work, &work);
  if (work.steps_queued() == 0) changed_.notify_all();
  start_threads(lock);
  lock.unlock();
  std::exception_ptr failure;
  try {
    work.run_step(step);
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  --work.steps_running;
  if (failure && !work.failure) {
    work.failure = std::exchange(failure, nullptr);
    work.step_count = work.steps_started;
    changed_.notify_all();
  }
  finish_if_over(lock, work);
  worker.work = outer;
}

void Dispatcher::drop_queued_steps(Lock& lock, ScheduledWork& work) {
  if (work.steps_queued() == 0) return;
  work.step_count = work.steps_started;
  changed_.notify_all();
  finish_if_over(lock, work);
}

void Dispatcher::finish_if_over(Lock& lock, ScheduledWork& work) {
  if (work.steps_queued() > 0 || work.steps_running > 0) return;
  // What the callable owns may have tasks of its own, or even the Scheduler.
  lock.unlock();
  work.run_step = nullptr;
  lock.lock();
  work.is_done = true;
  // The work stays unfinished during the call, so that `wait_for_cancelled` waits for that too.
  if (work.on_done) {
    lock.unlock();
    if (const auto on_done = std::exchange(work.on_done, nullptr); !work.is_cancelled) on_done();
    lock.lock();
  }
  unfinished_.remove_if([&](const Work& each) { return each.get() == &work; });
  changed_.notify_all();
}

void Dispatcher::wait(Lock& lock, ScheduledWork& work) {
  if (work.is_done) return;
  if (Worker* const worker = slot_holder()) return sleep(lock, *worker, &work);
  wait_until(lock, [&] { return work.is_done.load(); });
  // A blocking call leaves no thread behind, so that the host may fork after it.
  changed_.wait(lock, [&] { return threads_.empty() || !unfinished_.empty(); });
  if (!threads_.empty()) return;
  const auto ended = take_ended_thread();
  lock.unlock();
}

void Dispatcher::sleep(Lock& lock, Worker& worker, const ScheduledWork* awaited) {
  ScheduledWork* const work = worker.work;
  const auto sleeper = sleepers_.insert(sleepers_.end(), {work, awaited});
  worker.work = nullptr;
  --worker.pool.working;
  wait_until(lock, [&] {
    return sleeper->is_ready() && has_slot_for(work->priority()) && !is_outranked(work->priority());
  });
  ++worker.pool.working;
  worker.work = work;
  sleepers_.erase(sleeper);
  changed_.notify_all();
}

template <class IsOver>
void Dispatcher::wait_until(Lock& lock, IsOver is_over) {
  const unsigned normal_waiter = is_low_priority_thread() ? 0 : 1;
  normal_waiters_ += normal_waiter;
  changed_.notify_all();
  for (start_threads(lock); !is_over(); start_threads(lock)) changed_.wait(lock);
  normal_waiters_ -= normal_waiter;
}

void Dispatcher::start_threads(Lock& lock) {
  start_threads(lock, idle_);
  if (!is_low_priority_thread() || normal_waiters_ == 0) start_threads(lock, normal_);
}

void Dispatcher::start_threads(Lock& lock, Pool& pool) {
  const auto needs_thread = [&] {
    if (pool.working + pool.seeking >= pool.limit) return false;
    std::size_t queued = 0;
    for (const Work& each : unfinished_) {
      if (&pool_for(*each) == &pool) queued += each->steps_queued();
    }
    return pool.seeking < queued;
  };
  while (needs_thread()) {
    if (start_thread(pool)) continue;
    if (pool.working + pool.seeking > 0) return;
    // No thread will ever come for this work.
    const Work work = next_for(pool);
    work->lacks_thread = true;
    drop_queued_steps(lock, *work);
  }
}

bool Dispatcher::start_thread(Pool& pool) {
  try {
    Threads added(1);
    added.front() = os::Thread::start(
        Scheduler::kStackBytes,
        [self = shared_from_this(), &pool, thread = added.begin()] { self->serve(pool, thread); });
    if (!added.front()) return false;
    threads_.splice(threads_.end(), added);
    ++pool.seeking;
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

// The caller joins the thread by destroying it, once the mutex is released.
std::unique_ptr<os::Thread> Dispatcher::take_ended_thread() {
  // A forked child has the thread's handle, but not the thread.
  if (ended_ && process_of_ended_ != os::process_id()) static_cast<void>(ended_.release());
  return std::move(ended_);
}

}  // namespace halation
