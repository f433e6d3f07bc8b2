// Calls Metal through the Objective-C runtime, which is found while the program runs.
#pragma once

#include <memory>
#include <type_traits>

#include "core/errors.hpp"
#include "runtime/metal/calls.hpp"

namespace halation::runtime::metal {

using Id = void*;
using UInt = std::size_t;  // This is NSUInteger.

struct Release {
  void (*release)(Id) = nullptr;
  void operator()(Id object) const { release(object); }
};

/// Holds one reference to an Objective-C object.
using Object = std::unique_ptr<void, Release>;

#define HALATION_DEFINE(name, type, ...) \
  struct name {                          \
    type __VA_ARGS__;                    \
  };
HALATION_METAL_STRUCTS(HALATION_DEFINE)
#undef HALATION_DEFINE

#define HALATION_DEFINE(name, value) inline constexpr UInt name = value;
HALATION_METAL_CONSTANTS(HALATION_DEFINE)
#undef HALATION_DEFINE

template <class Signature>
struct Method;

/// A message to null does nothing, and returns zero.
template <class Returned, class... Arguments>
struct Method<Returned(Arguments...)> {
  // On x86-64, a method that returns a struct would need objc_msgSend_stret.
  static_assert(!std::is_class_v<Returned> || std::is_same_v<Returned, Object>);

  Returned operator()(Id receiver, Arguments... arguments) const {
    // objc_msgSend must be called with the method's own type, and never as a variadic function.
    using Raw = std::conditional_t<std::is_same_v<Returned, Object>, Id, Returned>;
    const auto call = reinterpret_cast<Raw (*)(Id, void*, Arguments...)>(send);
    if constexpr (std::is_same_v<Returned, Object>) {
      return Object(call(receiver, selector, arguments...), {release});
    } else {
      return call(receiver, selector, arguments...);
    }
  }

  void* send = nullptr;
  void* selector = nullptr;
  void (*release)(Id) = nullptr;
};

struct Api {
  static Result<Api> load();

  template <class Signature>
  Method<Signature> method(const char* selector) const {
    return {send, register_selector(selector), objc_release};
  }
  Object retain(Id object) const { return {objc_retain(object), {objc_release}}; }
  /// Returns an autoreleased NSString, or null if `text` is not UTF-8.
  Id string(const std::string& text) const {
    return string_with(find_class("NSString"), text.c_str());
  }
  std::string text(Id string) const;
  /// Returns whether the GPU is done with a command buffer, or has given up on it.
  bool has_ended(Id commands) const {
    return status_of(commands) >= MTLCommandBufferStatusCompleted;
  }

  void* send = nullptr;
  void* (*register_selector)(const char*) = nullptr;
  Id (*find_class)(const char* name) = nullptr;
  Id (*objc_retain)(Id) = nullptr;
  void (*objc_release)(Id) = nullptr;
  void* (*push_pool)() = nullptr;
  void (*pop_pool)(void*) = nullptr;

#define HALATION_DECLARE(name, owner, selector, ...) Method<__VA_ARGS__> name;
  HALATION_METAL_METHODS(HALATION_DECLARE)
#undef HALATION_DECLARE
};

/// Frees the autoreleased objects of its scope. A thread of ours has no other pool, and a host's
/// thread may never drain its own.
class Pool {
 public:
  explicit Pool(const Api& api) : api_(api), token_(api.push_pool()) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { api_.pop_pool(token_); }

 private:
  const Api& api_;
  void* token_;
};

/// Returns a function of the Metal framework, or null.
void* find_metal_function(const char* name);

}  // namespace halation::runtime::metal
