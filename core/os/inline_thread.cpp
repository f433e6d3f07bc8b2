// Stands in for a system's thread.cpp in a build without threads.
#include "core/os/os.hpp"
#include "core/rounding.hpp"

namespace halation::os {

bool has_threads() { return false; }
void lower_thread_priority() {}

std::unique_ptr<Thread> Thread::start(std::size_t /*stack_bytes*/, std::function<void()> body) {
  const DefaultRounding rounding;
  in_plain_locale(body);
  return std::make_unique<Thread>();
}

}  // namespace halation::os
