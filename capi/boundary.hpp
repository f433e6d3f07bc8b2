// Helpers that every C function uses to check its arguments and to turn Results into errors.
#pragma once

#include <algorithm>
#include <cstring>
#include <deque>

#include "core/errors.hpp"
#include "halation.h"

namespace halation::capi {

/// Owns a Diagnostic, and the C struct that points into it.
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

/// Returns the static error to use when there is no memory to make one. Freeing it does nothing.
halation_error* out_of_memory();
halation_error* make_error(const Diagnostic& diagnostic);

/// Runs the body of a C function, and turns a failure or an exception into a halation_error.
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
  return error(Code::BadArgument, "'{}' must not be null", name);
}

#define REQUIRE_GIVEN(argument) \
  if ((argument) == nullptr) return ::halation::capi::null_argument(#argument)

/// Like `guarded`, for a function that returns a handle through `out`. `*out` is null on failure.
/// `make` returns a Result of a unique_ptr.
template <class Handle, class Make>
halation_error* guarded_create(Handle** out, Make&& make) noexcept {
  return guarded([&]() -> Result<> {
    REQUIRE_GIVEN(out);
    *out = nullptr;
    ASSIGN_OR_RETURN(auto handle, make());
    *out = handle.release();
    return {};
  });
}

template <class Handle>
using HandleResult = Result<std::unique_ptr<Handle>>;

/// Checks a struct's `size` field. No struct is as small as a pointer, so that size means that the
/// caller took the `sizeof` of a pointer.
inline Result<> check_struct_size(std::size_t size) {
  if (size > sizeof(void*) && size <= 4096) return {};
  return error(Code::BadArgument, "a struct's 'size' must be set to its sizeof, not to {}", size);
}

/// Copies a caller's struct into this version's layout. Fields that an older header lacks become
/// zero, and a null pointer gives all zeros.
template <class Struct>
Result<Struct> read_struct(const Struct* given) {
  Struct copy{};
  if (given == nullptr) return copy;
  RETURN_IF_FAILED(check_struct_size(given->size));
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  const std::size_t known = std::min(given->size, sizeof copy);
  if (std::any_of(bytes + known, bytes + given->size,
                  [](unsigned char byte) { return byte != 0; })) {
    return error(Code::BadArgument,
                 "a struct sets a field that this version of Halation does not have");
  }
  std::memcpy(&copy, given, known);
  return copy;
}

/// Copies `value` into a caller's struct, but no more bytes than its `size` field allows.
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
HandleResult<halation_strings> make_strings(Result<std::vector<std::string>> strings);

/// Converts a C++ enumeration to the C one. Their values are the same, as a test checks.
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
