// What every C function does at its edge: checks arguments, and turns Results into errors.
#pragma once

#include <algorithm>
#include <cstring>
#include <deque>

#include "core/errors.hpp"
#include "halation.h"

namespace halation::capi {

/// A Diagnostic with the C struct that points into it.
class DiagnosticView {
 public:
  explicit DiagnosticView(Diagnostic diagnostic);
  DiagnosticView(const DiagnosticView&) = delete;
  DiagnosticView& operator=(const DiagnosticView&) = delete;

  const halation_diagnostic* get() const { return &view_; }

 private:
  Diagnostic diagnostic_;
  std::string text_;
  std::vector<halation_location> chain_;
  halation_diagnostic view_;
};

/// What is returned when there is no memory for an error. Freeing it does nothing.
halation_error* out_of_memory();
halation_error* make_error(const Diagnostic& diagnostic);

/// Runs the body of a C function. No exception leaves.
template <class Body>
halation_error* guarded(Body&& body) noexcept {
  try {
    const Result<> outcome = catching(body);
    return outcome ? nullptr : make_error(outcome.error());
  } catch (...) {
    return out_of_memory();
  }
}

inline Diagnostic null_argument(const char* name) {
  return error("bad-argument", "'{}' must not be null", name);
}

#define REQUIRE_GIVEN(argument) \
  if ((argument) == nullptr) return ::halation::capi::null_argument(#argument)

/// The same for a function that gives a handle. `make` returns a Result of a unique_ptr.
template <class Handle, class Make>
halation_error* creating(Handle** out, Make&& make) noexcept {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(out);
    *out = nullptr;
    ASSIGN_OR_RETURN(auto handle, make());
    *out = handle.release();
    return {};
  });
}

template <class Handle>
using Made = Result<std::unique_ptr<Handle>>;

/// No struct is as small as a pointer, so that size is a `sizeof` of the wrong thing.
inline Result<> check_struct_size(std::size_t size) {
  if (size > sizeof(void*) && size <= 4096) return {};
  return error("bad-argument", "a struct's 'size' must be set to its sizeof, not to {}", size);
}

/// A caller's struct as this version knows it: what an older header lacks is zero.
template <class Struct>
Result<Struct> read_struct(const Struct* given) {
  Struct copy{};
  if (given == nullptr) return copy;
  RETURN_IF_FAILED(check_struct_size(given->size));
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  const std::size_t known = std::min(given->size, sizeof copy);
  if (std::any_of(bytes + known, bytes + given->size,
                  [](unsigned char byte) { return byte != 0; })) {
    return error("bad-argument",
                 "a struct sets a field that this version of Halation does not have");
  }
  std::memcpy(&copy, given, known);
  return copy;
}

/// Fills as much of a caller's struct as it has.
template <class Struct>
Result<> write_struct(Struct* out, Struct value) {
  REQUIRE_GIVEN(out);
  RETURN_IF_FAILED(check_struct_size(out->size));
  value.size = out->size;
  std::memcpy(out, &value, std::min(out->size, sizeof value));
  return {};
}

inline std::string text_of(const char* text) { return text != nullptr ? text : ""; }
Result<std::vector<std::string>> read_strings(const char* const* strings, std::size_t count);
Result<std::string> read_bytes(const void* bytes, std::size_t size);
Made<halation_strings> make_strings(Result<std::vector<std::string>> strings);

/// The C enumerations have the C++ ones' values, as a test checks.
template <class Enum>
constexpr std::uint32_t number(Enum value) {
  return static_cast<std::uint32_t>(value);
}

}  // namespace halation::capi

struct halation_error : halation::capi::DiagnosticView {
  using DiagnosticView::DiagnosticView;
};

struct halation_strings {
  std::vector<std::string> items;
};
