// Helpers for text and numbers. None of them depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace halation {

constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\v' || c == '\f';
}
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_word_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Lowers the case of ASCII letters. Unlike `fold_case`, it needs none of Unicode's large tables.
std::string lower_ascii(std::string_view text);

/// Returns the letters, digits and underscores that `text` starts with.
std::string_view word_at(std::string_view text);

std::string_view trim_start(std::string_view text);
std::string_view trim(std::string_view text);

/// Removes `prefix` from the front of `text` if it is there.
bool consume(std::string_view& text, std::string_view prefix);

/// Returns the non-empty pieces between separators.
std::vector<std::string_view> split(std::string_view text, char separator);

void replace_all(std::string& text, std::string_view from, std::string_view to);

/// Takes the longest decimal number from the front of `text`. Overflow gives an infinity.
std::optional<double> consume_double(std::string_view& text);
std::optional<float> consume_float(std::string_view& text);

/// Takes the longest decimal, octal or hexadecimal integer from the front of `text`. Overflow
/// saturates.
std::optional<std::int64_t> consume_integer(std::string_view& text);

/// Parses text that consists only of decimal digits, and returns nothing for any other.
std::optional<std::uint32_t> parse_index(std::string_view text);

/// Returns the candidate that `name` most likely misspells, if any is close. A difference in letter
/// case does not count as an edit.
std::optional<std::string> closest_name(std::string_view name,
                                        std::span<const std::string> candidates,
                                        std::size_t most_edits = 3);

/// Returns "; did you mean 'X'?" for the closest candidate, or an empty string if none is close.
std::string suggestion(std::string_view name, std::span<const std::string> candidates);

/// Walks over lines: `for (Lines lines(text); lines.next();)`.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  bool next();
  std::string_view text() const { return line_; }
  int number() const { return number_; }
  /// Returns the text that follows this line and its line break.
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::string_view line_;
  int number_ = 0;
};

}  // namespace halation
