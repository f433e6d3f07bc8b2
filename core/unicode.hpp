// Text that may hold more than ASCII. Inside the library it is always UTF-8.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace halation {

bool is_utf8(std::string_view text);

/// Returns valid UTF-8 unchanged, and converts anything else from Windows-1252.
std::string to_utf8(std::string_view bytes);

/// Returns a form in which texts that differ only in letter case or in composition are equal.
std::string fold_case(std::string_view text);

/// Counts the code points of UTF-8 text.
std::size_t count_characters(std::string_view text);

/// Splits text into its code points. A byte that is not UTF-8 counts as one.
std::vector<std::string_view> characters_of(std::string_view text);

/// What a character is, by its Unicode category.
enum class CharacterKind {
  Space,
  Mark,        ///< Punctuation or a symbol.
  PairedMark,  ///< A mark that has a mirror image, as brackets and quotes do.
  Other,
};

CharacterKind kind_of_character(std::string_view character);

/// Replaces with '?' each control character but the tab, and each byte that is not UTF-8, so that
/// the text cannot send commands to a terminal.
std::string printable(std::string_view text);

}  // namespace halation
