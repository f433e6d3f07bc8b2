#include "core/tasks/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "core/tasks/dispatcher.hpp"

namespace halation {

TaskHandle& TaskHandle::operator=(TaskHandle&& other) noexcept {
  const TaskHandle dropped(std::exchange(work_, std::exchange(other.work_, nullptr)));
  return *this;
}

bool TaskHandle::is_done() const { return !work_ || work_->is_done; }

void TaskHandle::cancel() {
  if (work_) work_->dispatcher->cancel(*work_);
}

void TaskHandle::wait_until_done() { work_->dispatcher->wait(*work_); }

Diagnostic TaskHandle::why_it_never_ran() const {
  if (work_->lacks_thread) return error(Code::OutOfMemory, "the system cannot start a thread");
  if (work_->failure) return error(Code::InternalError, "a task threw an unknown exception");
  return error(Code::Cancelled, "cancelled");
}

Scheduler::Scheduler(unsigned jobs, unsigned cores) {
  if (cores == 0) cores = os::core_count();
  if (jobs == 0) jobs = cores;
  dispatcher_ = std::make_shared<Dispatcher>(jobs, std::clamp(cores - 1, 1U, jobs));
}

Scheduler::~Scheduler() { dispatcher_->shut_down(); }

std::shared_ptr<ScheduledWork> Scheduler::submit(Priority priority,
                                                 std::function<void(const std::atomic<bool>&)> body,
                                                 const std::function<void()>& on_done) {
  auto task = std::make_shared<ScheduledWork>();
  task->dispatcher = dispatcher_;
  task->own_priority = priority;
  task->on_done = on_done;
  task->run_step = [body = std::exchange(body, nullptr), &is_cancelled = task->is_cancelled](
                       std::size_t /*step*/) { body(is_cancelled); };
  task->dispatcher->start(task);
  return task;
}

void Scheduler::for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 0) return;
  const auto steps = std::make_shared<ScheduledWork>();
  steps->run_step = std::cref(body);
  steps->step_count = count;
  dispatcher_->run(steps);
  if (steps->failure) std::rethrow_exception(std::exchange(steps->failure, nullptr));
  if (steps->lacks_thread) throw std::bad_alloc();
}

void Scheduler::wait_for_cancelled() { dispatcher_->wait_for_cancelled(); }

}  // namespace halation
