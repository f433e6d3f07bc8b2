// What the tests ask of the operating system. posix/ and windows/ each implement it.
#pragma once

#include <string>

namespace halation::test {

/// Runs the script ".command" in `folder` with bash, with the user's cache folder at `folder`/xdg.
/// Its output goes to ".out" and ".err" there. Returns its exit status.
int run_script(const std::string& folder);

/// Makes `folder` the one that holds the user's cache folder, for this process.
void set_user_cache_base(const std::string& folder);

/// Sets what `std::getenv` returns.
void set_environment(const char* name, const char* value);

/// Sets the process's C and C++ locales to one with a decimal comma, or back to "C". It may put
/// files in `folder`.
void set_decimal_comma(bool is_on, const std::string& folder);

/// Returns the bytes that the program has allocated and not freed.
std::size_t heap_in_use();

}  // namespace halation::test
