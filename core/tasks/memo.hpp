#pragma once

#include <forward_list>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "halation/file_system.hpp"

namespace halation {

/// Returns whether a value reflects a temporary state of the machine, so that asking again may give
/// a different one.
template <class Value>
bool is_transient(const Value& /*value*/) {
  return false;
}
template <class T>
bool is_transient(const Result<T>& result) {
  return !result && is_system_fault(result.error());
}
inline bool is_transient(const FileStatus& status) { return status.kind == FileKind::Unreachable; }

/// Computes each key's value once, however many threads ask. A transient value is computed again at
/// the next request. References to values stay valid as long as the memo.
template <class Key, class Value>
class Memo {
 public:
  template <class Compute>
  const Value& get(const Key& key, Compute&& compute) {
    Slot& slot = slot_of(key);
    const std::lock_guard lock(slot.mutex);
    if (slot.value) return *slot.value;
    Value value = compute();
    if (is_transient(value)) return slot.transient.emplace_front(std::move(value));
    return slot.value.emplace(std::move(value));
  }

  /// Returns the value, or null if it has not been computed.
  const Value* find(const Key& key) {
    Slot& slot = slot_of(key);
    const std::lock_guard lock(slot.mutex);
    return slot.value ? &*slot.value : nullptr;
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Value> value;
    std::forward_list<Value> transient;  // Earlier callers may still refer to these.
  };

  Slot& slot_of(const Key& key) {
    const std::lock_guard lock(mutex_);
    return slots_[key];
  }

  std::mutex mutex_;
  std::unordered_map<Key, Slot> slots_;
};

}  // namespace halation
