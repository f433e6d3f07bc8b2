#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

#include "core/os/os.hpp"
#include "core/rounding.hpp"

namespace halation::os {
namespace {

#ifdef __linux__
// A container or `taskset` may allow fewer cores than the machine has. The set is read as the
// program starts, before a host can pin its main thread. It is empty if it cannot be read.
const cpu_set_t kProcessCores = [] {
  cpu_set_t allowed{};
  ::sched_getaffinity(::getpid(), sizeof allowed, &allowed);
  return allowed;
}();
#endif

// A thread inherits these from its creator, which may be an emulator's pinned, real-time thread.
void drop_inherited_scheduling() {
#ifdef __linux__
  if (CPU_COUNT(&kProcessCores) > 0) ::sched_setaffinity(0, sizeof kProcessCores, &kProcessCores);
  const sched_param ordinary{};
  if (const int policy = ::sched_getscheduler(0); policy == SCHED_FIFO || policy == SCHED_RR)
    ::pthread_setschedparam(::pthread_self(), SCHED_OTHER, &ordinary);
#endif
}

class PosixThread final : public Thread {
 public:
  PosixThread(std::size_t stack_bytes, std::function<void()> body) : body_(std::move(body)) {
    pthread_attr_t attributes;
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, stack_bytes);
    started_ = ::pthread_create(&handle_, &attributes, run, this) == 0;
    ::pthread_attr_destroy(&attributes);
  }
  ~PosixThread() override {
    if (!started_) return;
    if (::pthread_equal(handle_, ::pthread_self()) != 0) {
      ::pthread_detach(handle_);
    } else {
      ::pthread_join(handle_, nullptr);
    }
  }

  bool started() const { return started_; }

 private:
  static void* run(void* self) {
    drop_inherited_scheduling();
    const DefaultRounding rounding;
    // The body may own this object.
    in_plain_locale(std::exchange(static_cast<PosixThread*>(self)->body_, nullptr));
    return nullptr;
  }

  std::function<void()> body_;
  pthread_t handle_{};
  bool started_ = false;
};

}  // namespace

bool has_threads() { return true; }

void lower_thread_priority() {
#if defined(__APPLE__)
  ::pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
#elif defined(__linux__)
  // On Linux this concerns the calling thread alone. SCHED_IDLE could starve a thread that holds a
  // lock, or whose task a frame has come to need.
  constexpr int kNiceness = 10;
  if (::getpriority(PRIO_PROCESS, 0) < kNiceness) ::setpriority(PRIO_PROCESS, 0, kNiceness);
#endif
}

std::unique_ptr<Thread> Thread::start(std::size_t stack_bytes, std::function<void()> body) {
  auto thread = std::make_unique<PosixThread>(stack_bytes, std::move(body));
  if (!thread->started()) return nullptr;
  return thread;
}

}  // namespace halation::os
