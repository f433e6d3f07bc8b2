// Functions and macros that make diagnostics and pass them on.
#pragma once

#include <fmt/core.h>

#include <exception>
#include <new>

#include "core/codes.hpp"
#include "halation/result.hpp"

namespace halation {

template <class... Args>
Diagnostic error(Code code, fmt::format_string<Args...> format, Args&&... args) {
  return {.code = std::string(name_of(code)),
          .message = fmt::format(format, std::forward<Args>(args)...)};
}

template <class... Args>
Diagnostic warning(Code code, fmt::format_string<Args...> format, Args&&... args) {
  Diagnostic diagnostic = error(code, format, std::forward<Args>(args)...);
  diagnostic.severity = Severity::Warning;
  return diagnostic;
}

/// Sets a diagnostic's location to a whole file, with no line.
Diagnostic in_file(std::string file, Diagnostic diagnostic);

/// Like `in_file`, but keeps the location if the diagnostic already has one.
Diagnostic in_file_unless_placed(std::string file, Diagnostic diagnostic);

/// Calls `body`, which returns a Result, and turns an exception into an error. Bad input is always
/// reported through a Result, so an exception means a bug in Halation or a lack of memory.
template <class Body, class... Args>
auto catching(Body&& body, const Args&... args) -> decltype(body(args...)) {
  try {
    return body(args...);
  } catch (const std::bad_alloc&) {
    return error(Code::OutOfMemory, "out of memory");
  } catch (const std::exception& exception) {
    return error(Code::InternalError, "{}", exception.what());
  }
}

}  // namespace halation

#define HALATION_JOIN_TOKENS(a, b) a##b
#define HALATION_JOIN(a, b) HALATION_JOIN_TOKENS(a, b)

/// Returns the error of a failed Result from the calling function.
#define RETURN_IF_FAILED(...)                                                \
  do {                                                                       \
    if (auto&& outcome_ = (__VA_ARGS__); !outcome_) return outcome_.error(); \
  } while (false)

/// Assigns a Result's value to `target`, or returns its error from the calling function.
#define ASSIGN_OR_RETURN(target, ...)                                                       \
  auto HALATION_JOIN(outcome_, __LINE__) = (__VA_ARGS__);                                   \
  if (!HALATION_JOIN(outcome_, __LINE__)) return HALATION_JOIN(outcome_, __LINE__).error(); \
  target = *std::move(HALATION_JOIN(outcome_, __LINE__))
