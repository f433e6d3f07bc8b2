// The lock is on the file's folder, since each save replaces the file itself by a new one.
#include "core/os/save_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "core/files/path.hpp"

namespace halation::os {
namespace {

class FolderLock final : public SaveLock {
 public:
  explicit FolderLock(const std::string& folder)
      : folder_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() override {
    if (folder_ < 0) return;
    // Closing alone would leave the lock to any child that was forked meanwhile.
    ::flock(folder_, LOCK_UN);
    ::close(folder_);
  }

  // `flock` has no time limit of its own.
  bool take_within(std::chrono::milliseconds patience) const {
    if (folder_ < 0) return false;
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (::flock(folder_, LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK || std::chrono::steady_clock::now() >= deadline) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return true;
  }

 private:
  int folder_;
};

}  // namespace

std::unique_ptr<SaveLock> SaveLock::take(const std::string& path,
                                         std::chrono::milliseconds patience) {
  auto lock = std::make_unique<FolderLock>(std::string(path::folder(path)));
  if (!lock->take_within(patience)) return nullptr;
  return lock;
}

}  // namespace halation::os
