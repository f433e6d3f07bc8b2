#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

namespace halation {

/// Computes each key's value once, however many threads ask. Values stay where they are.
template <class Key, class Value>
class Memo {
 public:
  template <class Compute>
  const Value& get(const Key& key, Compute&& compute) {
    Slot& slot = slot_of(key);
    const std::lock_guard lock(slot.mutex);
    if (!slot.value) slot.value.emplace(compute());
    return *slot.value;
  }

  /// The value, if it has been computed.
  const Value* find(const Key& key) {
    Slot& slot = slot_of(key);
    const std::lock_guard lock(slot.mutex);
    return slot.value ? &*slot.value : nullptr;
  }

  /// Only while no other thread uses the memo or its values.
  void clear() { slots_.clear(); }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Value> value;
  };

  Slot& slot_of(const Key& key) {
    const std::lock_guard lock(mutex_);
    return slots_[key];
  }

  std::mutex mutex_;
  std::unordered_map<Key, Slot> slots_;
};

}  // namespace halation
