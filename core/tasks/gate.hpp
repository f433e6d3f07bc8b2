#pragma once

#include <condition_variable>
#include <mutex>

namespace halation {

/// Lets any number of threads work until it is closed.
class Gate {
 public:
  /// Runs `work` and returns true, unless the gate is closed.
  template <class Work>
  bool pass(Work&& work) {
    {
      const std::lock_guard lock(mutex_);
      if (is_closed_) return false;
      ++inside_;
    }
    const Leaver leaver{*this};
    work();
    return true;
  }

  /// Stops new work from starting, and waits for the work that has started.
  void close() {
    std::unique_lock lock(mutex_);
    is_closed_ = true;
    emptied_.wait(lock, [&] { return inside_ == 0; });
  }

 private:
  struct Leaver {
    ~Leaver() {
      const std::lock_guard lock(gate.mutex_);
      if (--gate.inside_ == 0) gate.emptied_.notify_all();
    }
    Gate& gate;
  };

  std::mutex mutex_;
  std::condition_variable emptied_;
  int inside_ = 0;
  bool is_closed_ = false;
};

}  // namespace halation
