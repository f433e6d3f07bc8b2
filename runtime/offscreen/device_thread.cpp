#include "runtime/offscreen/device_thread.hpp"

#include "core/errors.hpp"
#include "core/tasks/scheduler.hpp"

namespace halation::runtime {

Result<std::unique_ptr<DeviceThread>> DeviceThread::start() {
  if (!os::has_threads())
    return error(Code::Unsupported, "an offscreen OpenGL device needs a build with threads");
  auto thread = std::make_unique<DeviceThread>();
  thread->thread_ =
      os::Thread::start(Scheduler::kStackBytes, [self = thread.get()] { self->serve(); });
  if (!thread->thread_) return error(Code::OutOfMemory, "the system cannot start a thread");
  return thread;
}

DeviceThread::~DeviceThread() {
  const std::lock_guard lock(mutex_);
  is_ending_ = true;
  changed_.notify_all();
}

void DeviceThread::run(const std::function<void()>& body) {
  std::unique_lock lock(mutex_);
  body_ = &body;
  changed_.notify_all();
  changed_.wait(lock, [&] { return body_ == nullptr; });
}

void DeviceThread::serve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return body_ != nullptr || is_ending_; });
    if (is_ending_) return;
    (*body_)();
    body_ = nullptr;
    changed_.notify_all();
  }
}

}  // namespace halation::runtime
