// Splits text into the tokens that glslang would see in it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace halation::glsl {

struct Token {
  enum class Kind : std::uint8_t {
    Identifier,
    Number,
    Punctuation,
    String,
    Directive,  ///< A whole line that the preprocessor passes on to glslang.
    Stray,      ///< A byte that means nothing in GLSL.
  };

  const char* start = nullptr;
  std::uint32_t hash = 0;
  std::uint16_t length = 0;
  Kind kind = Kind::Stray;
  bool starts_line : 1 = false;     ///< Only blanks and comments precede it, so `#` is a directive.
  bool is_on_new_line : 1 = false;  ///< The file has a line break since the last token.
  bool follows_blank : 1 = false;
  bool lacks_point : 1 = false;  ///< It is a number such as `1f`.
  // Macro expansion sets these two.
  bool is_from_argument : 1 = false;
  /// It is a `##` that takes effect, or a `##` on its left also pastes it.
  bool joins_previous : 1 = false;

  std::string_view text() const { return {start, length}; }
  bool is_identifier() const { return kind == Kind::Identifier; }
  bool is(char punctuation) const { return length == 1 && *start == punctuation; }
  bool is(std::string_view word) const { return text() == word; }
  bool is_hash() const { return kind == Kind::Punctuation && *start == '#'; }
  bool opens() const { return is('(') || is('[') || is('{'); }
  bool closes() const { return is(')') || is(']') || is('}'); }
};

using Tokens = std::span<const Token>;

/// Says what state the lexer is in at the end of a text, since a comment may continue in the next
/// file.
enum class LexerState : std::uint8_t { Plain, InComment, InCommentAfterTokens };

struct MalformedToken {
  Token token;
  const char* cause;
};

struct LexedText {
  /// Counts the file's line breaks from `from` up to `to`, which both point into `text`.
  int count_breaks(const char* from, const char* to) const;
  bool holds(const Token& token) const;

  std::string_view text;                 ///< The tokens point into it.
  std::unique_ptr<std::string> spliced;  ///< Holds `text` if lines were joined or CRs removed.
  std::vector<const char*> splices;      ///< Where a backslash and a line break were taken out.
  std::vector<Token> tokens;
  LexerState end_state = LexerState::Plain;
  /// This is the first malformed token. glslang rejects one anywhere, even in lines that an #if
  /// skips.
  std::optional<MalformedToken> malformed;
  /// This is the first malformed token in a `#pragma parameter`, whose text is not code.
  std::optional<MalformedToken> malformed_in_parameter;
};

LexedText lex(std::string_view text, LexerState state = LexerState::Plain);

/// Appends a token with only the blanks that keep it apart from the one before.
void append_token(std::string& text, const Token& token);

}  // namespace halation::glsl
