// The lock is a mutex that is named after the file, since a lock on the file would stop its
// readers.
#include "core/os/save_lock.hpp"

#include "core/digest.hpp"
#include "core/os/windows/win32.hpp"
#include "core/unicode.hpp"

namespace halation::os {
namespace {

class NamedMutex final : public SaveLock {
 public:
  explicit NamedMutex(const std::string& name)
      : mutex_(CreateMutexW(nullptr, FALSE, to_wide(name).c_str())) {}
  NamedMutex(const NamedMutex&) = delete;
  NamedMutex& operator=(const NamedMutex&) = delete;
  ~NamedMutex() override {
    if (is_held_) ReleaseMutex(mutex_);
    if (mutex_ != nullptr) CloseHandle(mutex_);
  }

  bool take_within(std::chrono::milliseconds patience) {
    if (mutex_ == nullptr) return false;
    const DWORD outcome = WaitForSingleObject(mutex_, static_cast<DWORD>(patience.count()));
    // A holder that died has left the old file or all of the new one.
    is_held_ = outcome == WAIT_OBJECT_0 || outcome == WAIT_ABANDONED;
    return is_held_;
  }

 private:
  HANDLE mutex_;
  bool is_held_ = false;
};

}  // namespace

std::unique_ptr<SaveLock> SaveLock::take(const std::string& path,
                                         std::chrono::milliseconds patience) {
  auto lock =
      std::make_unique<NamedMutex>("Local\\halation-save-" + Digest::of(fold_case(path)).hex());
  if (!lock->take_within(patience)) return nullptr;
  return lock;
}

}  // namespace halation::os
