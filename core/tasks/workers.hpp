#pragma once

#include <cstddef>
#include <functional>

namespace halation {

/// Runs work on several threads whose stacks are deep enough for the shader compilers.
/// Threads live only as long as a call, so an idle library holds none.
class Workers {
 public:
  static constexpr std::size_t kStackBytes = std::size_t{32} << 20;

  /// 0 jobs means one for each core.
  explicit Workers(unsigned jobs);

  /// Calls `task` with 0 to `count` - 1, started in that order, and waits for all of them.
  /// The caller's own stack is never used. The first exception stops the rest and is rethrown.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task) const;

 private:
  unsigned jobs_;
};

}  // namespace halation
