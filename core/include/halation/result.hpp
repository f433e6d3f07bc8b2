// The types through which Halation's calls report errors and warnings.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// A host may define this macro itself, like HALATION_API in halation.h.
#ifndef HALATION_CXX_API
#if defined(_WIN32) && defined(HALATION_EXPORTS)
#define HALATION_CXX_API __declspec(dllexport)
#elif !defined(_WIN32) && defined(__GNUC__)
#define HALATION_CXX_API __attribute__((visibility("default")))
#else
#define HALATION_CXX_API
#endif
#endif

namespace halation {

enum class Severity { Warning, Error };

struct Location {
  std::string file{};
  int line = 0;  ///< Counts from 1; 0 means the whole file.

  bool operator==(const Location&) const = default;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string code{};  ///< A name that never changes, such as "file-not-found".
  std::string message{};
  Location location{};
  std::string source_line{};
  int pass = -1;                  ///< The pass's index, or -1 if no single pass is involved.
  std::vector<Location> chain{};  ///< The includes or references that led here, nearest first.
  int column = 0;  ///< The position within the line, in characters from 1; 0 means unknown.

  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

/// Formats a diagnostic as "file:line: error: message [code]", followed by the source line and the
/// chain. The text ends in a line break.
HALATION_CXX_API std::string to_string(const Diagnostic& diagnostic);

/// Returns whether the disk, the memory, the GPU or Halation is at fault, rather than the input.
HALATION_CXX_API bool is_system_fault(const Diagnostic& diagnostic);

/// Holds either a value or an error.
template <class T = std::monostate>
class [[nodiscard]] Result {
 public:
  /// Makes a success with no value, or with an empty list or text, for `return {};`. No other kind
  /// of value has a default that could stand for success.
  Result()
    requires std::is_same_v<T, std::monostate> || requires(const T& list) { list.begin(); }
      : value_(std::in_place) {}
  Result(T value) : value_(std::move(value)) {}
  Result(Diagnostic error) : error_(std::make_shared<const Diagnostic>(std::move(error))) {}

  explicit operator bool() const { return value_.has_value(); }

  /// These return the value, and throw std::bad_optional_access if there is none.
  T& operator*() & { return value_.value(); }
  const T& operator*() const& { return value_.value(); }
  T&& operator*() && { return std::move(value_).value(); }
  T* operator->() { return &value_.value(); }
  const T* operator->() const { return &value_.value(); }

  /// Returns the error, and throws std::bad_optional_access if there is none.
  const Diagnostic& error() const {
    if (!error_) throw std::bad_optional_access();
    return *error_;
  }

 private:
  std::optional<T> value_;
  std::shared_ptr<const Diagnostic> error_;
};

}  // namespace halation
