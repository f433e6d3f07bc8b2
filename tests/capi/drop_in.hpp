// Calls the drop-in library as its real clients do.
#pragma once

#include "capi/librashader/abi.hpp"
#include "core/os/find_function.hpp"
#include "tests/support/sandbox.hpp"

// By its bare name, as the clients open it. CTest puts ours on the library path.
#define LIBRA(name) find_symbol<decltype(&libra_##name)>("libra_" #name)

namespace halation::test {

template <class Function>
Function find_symbol(const char* name) {
  void* symbol = os::find_function(kOnWindows ? "librashader.dll"
                                   : kOnApple ? "librashader.dylib"
                                              : "librashader.so",
                                   name);
  if (symbol == nullptr) throw std::runtime_error(fmt::format("{} is missing", name));
  return reinterpret_cast<Function>(symbol);
}

// The error's code and text, with both freed; or nothing.
inline std::optional<std::pair<libra::Errno, std::string>> taken(libra::Error* error) {
  if (error == nullptr) return std::nullopt;
  char* text = nullptr;
  REQUIRE(LIBRA(error_write)(error, &text) == 0);
  std::pair result{LIBRA(error_errno)(error), std::string(text)};
  CHECK(LIBRA(error_free_string)(&text) + LIBRA(error_free)(&error) == 0);
  CHECK((text == nullptr && error == nullptr));
  return result;
}

inline void ok(libra::Error* error) {
  if (const auto failure = taken(error)) throw std::runtime_error(failure->second);
}

inline libra::Errno errno_of(libra::Error* error) { return taken(error).value().first; }

}  // namespace halation::test
