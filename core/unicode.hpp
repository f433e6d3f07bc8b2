// Text that may hold more than ASCII. Inside the library it is always UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace halation {

bool is_utf8(std::string_view text);

/// Returns valid UTF-8 unchanged, and converts anything else from Windows-1252.
std::string to_utf8(std::string_view bytes);

/// Returns a form in which texts that differ only in letter case or in composition are equal.
std::string fold_case(std::string_view text);

/// Replaces with '?' each control character but the tab, and each byte that is not UTF-8, so that
/// the text cannot send commands to a terminal.
std::string printable(std::string_view text);

}  // namespace halation
