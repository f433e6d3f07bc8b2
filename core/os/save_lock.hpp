#pragma once

#include <chrono>
#include <memory>
#include <string>

namespace halation::os {

/// Makes the threads and processes that read, change and replace one file take turns. It leaves no
/// file behind, and ends with its process. The thread that takes a lock must release it.
class SaveLock {
 public:
  /// Waits for the file whose real path is `path`. Returns null if the system has no lock for it,
  /// or after `patience`: a holder that has been stopped must not keep others from saving.
  static std::unique_ptr<SaveLock> take(const std::string& path,
                                        std::chrono::milliseconds patience);
  virtual ~SaveLock() = default;
};

}  // namespace halation::os
