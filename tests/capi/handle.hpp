// Helpers for the tests that call the C ABI.
#pragma once

#include <string>

#include "halation.h"

namespace halation::test {

/// Frees an error and returns its code, or an empty string if there is none.
inline std::string code_of(halation_error* error) {
  std::string code = error != nullptr ? halation_error_diagnostic(error)->code : "";
  halation_error_free(error);
  return code;
}

template <class T, void (*Free)(T*)>
struct Handle {
  Handle() = default;
  Handle(const Handle&) = delete;
  ~Handle() { Free(pointer); }

  operator T*() const { return pointer; }
  T** out() {
    Free(pointer);
    return &pointer;
  }

  T* pointer = nullptr;
};

}  // namespace halation::test
