// Where the build put things, and what kind of system the tests are on.
#pragma once

#include <string>
#include <string_view>

#include "tests/support/skips.hpp"

namespace halation::test {

/// A path in the checkout.
std::string source_path(std::string_view name);
std::string build_path(std::string_view name);
/// The folder that holds `halation` and `halation_tests`, as bash names it.
std::string command_folder();
std::string bash_path();
/// A file of SPIRV-Headers, such as "spirv.hpp11".
std::string spirv_header_path(std::string_view name);

#ifdef _WIN32
inline constexpr bool kOnWindows = true;
#else
inline constexpr bool kOnWindows = false;
#endif

#ifdef __APPLE__
inline constexpr bool kOnApple = true;
#else
inline constexpr bool kOnApple = false;
#endif

#ifdef __EMSCRIPTEN__
inline constexpr bool kOnWeb = true;
#else
inline constexpr bool kOnWeb = false;
#endif

/// Whether the tests run under Wine or qemu.
bool is_emulated();
inline bool is_under_qemu() { return is_emulated() && !kOnWindows; }

}  // namespace halation::test
