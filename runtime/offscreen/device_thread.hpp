#pragma once

#include <condition_variable>
#include <mutex>

#include "core/os/os.hpp"

namespace halation::runtime {

/// A thread that keeps a GL context current. A thread can have only one, and EGL cannot put back a
/// context of GLX, so the host's threads never get ours.
class DeviceThread {
 public:
  static Result<std::unique_ptr<DeviceThread>> start();
  ~DeviceThread();

  /// Calls `body` on the thread, and waits for it. `body` must not throw.
  void run(const std::function<void()>& body);

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* body_ = nullptr;
  bool is_ending_ = false;
  std::unique_ptr<os::Thread> thread_;  // It comes last, so that it is joined first.
};

}  // namespace halation::runtime
