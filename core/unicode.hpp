// Text that may hold more than ASCII. Inside the library it is always UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace halation {

bool is_ascii(std::string_view text);

/// Converts bytes from a file or a folder listing. Files of one pack are written in several
/// editors, so each line stands alone: valid UTF-8 is kept, and the rest is Windows-1252.
std::string to_utf8(std::string bytes);

/// Returns a form in which texts that differ only in letter case or in composition are equal.
std::string fold_case(std::string_view text);

/// Replaces with '?' each control character but the tab, and each byte that is not UTF-8, so that
/// the text cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace halation
