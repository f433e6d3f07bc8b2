#include "core/tasks/background_task.hpp"

#include "core/errors.hpp"
#include "core/tasks/scheduler.hpp"

namespace halation {

Result<> BackgroundTask::start(Work work) {
  thread_ = os::Thread::start(Scheduler::kStackBytes, [this, work = std::move(work)] {
    outcome_ = catching([&] { return work(is_cancelled_); });
    is_done_ = true;
  });
  if (!thread_) return error(Code::OutOfMemory, "there is no thread for background work");
  return {};
}

const Result<>& BackgroundTask::wait() {
  thread_.reset();
  return outcome_;
}

}  // namespace halation
