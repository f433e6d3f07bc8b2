#include <process.h>

#include <utility>

#include "core/os/os.hpp"
#include "core/os/windows/win32.hpp"
#include "core/rounding.hpp"

namespace halation::os {
namespace {

class WindowsThread final : public Thread {
 public:
  // Without the flag, the whole stack would be committed at once.
  WindowsThread(std::size_t stack_bytes, std::function<void()> body)
      : body_(std::move(body)),
        handle_(reinterpret_cast<HANDLE>(
            _beginthreadex(nullptr, static_cast<unsigned>(stack_bytes), run, this,
                           STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr))) {}
  ~WindowsThread() override {
    if (!started()) return;
    if (GetThreadId(handle_) != GetCurrentThreadId()) WaitForSingleObject(handle_, INFINITE);
    CloseHandle(handle_);
  }

  bool started() const { return handle_ != nullptr; }

 private:
  static unsigned WINAPI run(void* self) {
    const DefaultRounding rounding;
    // The body may own this object.
    in_plain_locale(std::exchange(static_cast<WindowsThread*>(self)->body_, nullptr));
    return 0;
  }

  std::function<void()> body_;
  HANDLE handle_;
};

}  // namespace

bool has_threads() { return true; }

void lower_thread_priority() { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST); }

std::unique_ptr<Thread> Thread::start(std::size_t stack_bytes, std::function<void()> body) {
  auto thread = std::make_unique<WindowsThread>(stack_bytes, std::move(body));
  if (!thread->started()) return nullptr;
  return thread;
}

}  // namespace halation::os
