// Helpers shared by the drop-in library's files, which use Halation only through halation.h.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "abi.hpp"
#include "halation.h"

namespace libra {

template <class Handle, void (*Free)(Handle*)>
struct Freeing {
  void operator()(Handle* handle) const { Free(handle); }
};

using OwnedContext =
    std::unique_ptr<halation_context, Freeing<halation_context, halation_context_free>>;

struct Error {
  Errno code;
  std::string message;
};

struct Wildcards {
  std::map<std::string, std::string> values;
  std::uint32_t core_turns = 0;
  std::uint32_t user_turns = 0;

  /// Adds the wildcards that are derived from others, unless the client has set them.
  void infer();
};

struct Preset {
  /// Returns the handle, or throws the deferred shader error.
  halation_preset* opened() const {
    if (shader_error) throw Error(*shader_error);
    return handle.get();
  }

  /// A shader's error is deferred, because librashader reads shaders only when they are needed, and
  /// the ares emulator shows only the errors from that moment. If this is set, `handle` is null.
  std::optional<Error> shader_error;
  std::unique_ptr<halation_preset, Freeing<halation_preset, halation_preset_free>> handle;
};

struct Chain {
  std::unique_ptr<halation_chain, Freeing<halation_chain, halation_chain_free>> handle;
};

/// If `error` is not null, frees it and throws the matching Error. Its code is `usual`, unless
/// Halation's code maps to a more specific one.
void check(halation_error* error, Errno usual);

OwnedContext make_context(bool no_cache);

/// Returns the static error to use when there is no memory to make one. Freeing it does nothing.
Error* out_of_memory();

/// Runs the body of an exported function, and returns the Error that it throws, or null.
template <class Body>
Error* guarded(Body&& body) noexcept {
  try {
    try {
      body();
      return nullptr;
    } catch (Error& error) {
      return new Error(std::move(error));
    }
  } catch (...) {
    return out_of_memory();
  }
}

template <class T>
T* given(T* pointer) {
  if (pointer == nullptr) throw Error{Errno::InvalidParameter, "a required argument is null"};
  return pointer;
}

/// Dereferences a client's pointer to a handle, and throws if either pointer is null.
template <class T>
T& held(T* const* handle) {
  return *given(*given(handle));
}

/// Takes ownership of a client's handle, and sets the client's pointer to null.
template <class T>
std::unique_ptr<T> take(T** handle) {
  if (handle == nullptr) return nullptr;
  std::unique_ptr<T> taken(*handle);
  *handle = nullptr;
  return taken;
}

}  // namespace libra
