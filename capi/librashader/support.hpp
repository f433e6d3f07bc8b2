// What the drop-in library's files share. It knows Halation only through halation.h.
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

  /// Adds those that follow from others, unless the client has set them.
  void infer();
};

struct Preset {
  /// Returns the handle, or throws the error that was put off.
  halation_preset* opened() const {
    if (shader_error) throw Error(*shader_error);
    return handle.get();
  }

  /// librashader reads shaders only when they are needed, and ares shows only the errors of that
  /// moment. With this, there is no handle.
  std::optional<Error> shader_error;
  std::unique_ptr<halation_preset, Freeing<halation_preset, halation_preset_free>> handle;
};

struct Chain {
  std::unique_ptr<halation_chain, Freeing<halation_chain, halation_chain_free>> handle;
};

/// Throws an Error for one of Halation's, and frees that. `usual` is its code unless it has a
/// better.
void check(halation_error* error, Errno usual);

OwnedContext make_context(bool no_cache);

/// What is returned when there is no memory for an error. Freeing it does nothing.
Error* out_of_memory();

/// Runs the body of an exported function, which reports trouble by throwing an Error.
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

/// What a client's pointer to a handle leads to.
template <class T>
T& held(T* const* handle) {
  return *given(*given(handle));
}

/// Takes a handle over from the client, whose own becomes null.
template <class T>
std::unique_ptr<T> take(T** handle) {
  if (handle == nullptr) return nullptr;
  std::unique_ptr<T> taken(*handle);
  *handle = nullptr;
  return taken;
}

}  // namespace libra
