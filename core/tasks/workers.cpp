#include "core/tasks/workers.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <new>
#include <vector>

#include "core/os/os.hpp"

namespace halation {

Workers::Workers(unsigned jobs) : jobs_(jobs > 0 ? jobs : os::core_count()) {}

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& task) const {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < count && !failed; index = next++) task(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  std::vector<std::unique_ptr<os::Thread>> threads;
  while (threads.size() < std::min<std::size_t>(jobs_, count)) {
    auto thread = os::Thread::start(kStackBytes, work);
    if (!thread && threads.empty()) throw std::bad_alloc();
    if (!thread) break;
    threads.push_back(std::move(thread));
  }
  threads.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace halation
