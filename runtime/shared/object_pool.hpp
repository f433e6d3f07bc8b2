#pragma once

#include <map>
#include <memory>

namespace halation::runtime {

/// Lets program sets share an object for as long as one of them holds it. A key may hold a code's
/// address, provided that the object keeps that code alive.
template <class Key, class Object>
class ObjectPool {
 public:
  /// Returns the object for `key`. If there is none, it makes one from `arguments`.
  std::shared_ptr<Object> get(const Key& key, const auto&... arguments) {
    std::erase_if(objects_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Object> object = objects_[key].lock();
    if (!object) objects_[key] = object = std::make_shared<Object>(arguments...);
    return object;
  }

 private:
  std::map<Key, std::weak_ptr<Object>> objects_;
};

}  // namespace halation::runtime
