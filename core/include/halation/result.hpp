// How every Halation call reports trouble.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#if defined(__GNUC__)
#define HALATION_CXX_API __attribute__((visibility("default")))
#else
#define HALATION_CXX_API
#endif

namespace halation {

enum class Severity { Warning, Error };

struct Location {
  std::string file{};
  int line = 0;  ///< From 1; 0 stands for the file as a whole.

  bool operator==(const Location&) const = default;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string code{};  ///< Stable, such as "file-not-found". Messages may be reworded.
  std::string message{};
  Location location{};
  std::string source_line{};
  int pass = -1;                  ///< -1 where no single pass is concerned.
  std::vector<Location> chain{};  ///< The includes or references that led here, nearest first.

  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

/// "file:line: error: message [code]", then the source line and the chain. Ends in a line break.
HALATION_CXX_API std::string to_string(const Diagnostic& diagnostic);

/// Whether the machine (disk, memory, GPU) is at fault rather than the input.
HALATION_CXX_API bool is_system_fault(const Diagnostic& diagnostic);

/// A value, or the reason why there is none.
template <class T = std::monostate>
class [[nodiscard]] Result {
 public:
  /// A success that holds a default value, so that `return {};` reports one.
  Result() : value_(std::in_place) {}
  Result(T value) : value_(std::move(value)) {}
  Result(Diagnostic error) : error_(std::make_shared<const Diagnostic>(std::move(error))) {}

  explicit operator bool() const { return value_.has_value(); }

  /// The value. These throw std::bad_optional_access if there is none.
  T& operator*() & { return value_.value(); }
  const T& operator*() const& { return value_.value(); }
  T&& operator*() && { return std::move(value_).value(); }
  T* operator->() { return &value_.value(); }
  const T* operator->() const { return &value_.value(); }

  /// The reason. This throws std::bad_optional_access for a success.
  const Diagnostic& error() const {
    if (!error_) throw std::bad_optional_access();
    return *error_;
  }

 private:
  std::optional<T> value_;
  std::shared_ptr<const Diagnostic> error_;
};

}  // namespace halation
