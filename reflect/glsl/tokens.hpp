#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "presets/shader_source.hpp"

namespace halation::glsl {

struct Token {
  enum class Kind : std::uint8_t { Identifier, Number, Punctuation, Directive, Other };

  const char* start = nullptr;
  std::uint32_t hash = 0;
  std::uint16_t length = 0;
  Kind kind = Kind::Other;
  bool starts_line : 1 = false;
  bool follows_blank : 1 = false;
  bool never_expands : 1 = false;

  std::string_view text() const { return {start, length}; }
  bool is_identifier() const { return kind == Kind::Identifier; }
  bool is(char punctuation) const { return length == 1 && *start == punctuation; }
  bool is(std::string_view word) const { return text() == word; }
  bool opens() const { return is('(') || is('[') || is('{'); }
  bool closes() const { return is(')') || is(']') || is('}'); }
};

using Tokens = std::span<const Token>;

struct LexedText {
  std::string_view text;  ///< What the tokens point into, with as many lines as the original.
  std::unique_ptr<std::string> spliced;  ///< Holds `text` if lines had to be joined.
  std::vector<Token> tokens;
  bool ends_in_comment = false;
};

LexedText lex(std::string_view text, bool starts_in_comment = false);

/// The tokens of each segment of a shader.
using LexedShader = std::vector<const LexedText*>;

/// Lexes each section once, however many shaders include it. Thread-safe.
class TokenCache {
 public:
  LexedShader lex(const ShaderSource& source);

 private:
  Memo<const Section*, LexedText> plain_;
  Memo<const Section*, LexedText> starting_in_comment_;
};

/// Blames the line that `token` stands on.
Diagnostic blame(const ShaderSource& source, const LexedShader& lexed, const Token& token,
                 Diagnostic diagnostic);

/// Blames the first line of code that holds `name`: as a rule, its declaration.
/// After a `*`, `name` lists parts of words, with `|` between them; one that ends in a blank is a
/// whole word.
Diagnostic blame_name(const ShaderSource& source, std::string_view name, Diagnostic diagnostic);

/// The distinct identifiers of a shader.
std::vector<std::string> identifiers(const ShaderSource& source);

}  // namespace halation::glsl
