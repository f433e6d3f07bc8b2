// The tokens of a whole shader, and the way from a token back to the author's line.
#pragma once

#include <array>

#include "glsl/lexer.hpp"
#include "presets/shader_source.hpp"

namespace halation::glsl {

/// The tokens of each expanded of a shader.
using LexedShader = std::vector<const LexedText*>;

/// Lexes each chunk once, however many shaders include it. Thread-safe.
class TokenCache {
 public:
  LexedShader lex(const ShaderSource& source);

 private:
  std::array<Memo<const FileChunk*, LexedText>, 3> by_state_;  // Indexed by LexerState.
};

/// Blames the line that `token` stands on.
Diagnostic at_token(const ShaderSource& source, const LexedShader& lexed, const Token& token,
                    Diagnostic diagnostic);

/// Blames the first line of code that holds `name`: as a rule, its declaration.
/// After a `*`, `name` lists parts of words, with `|` between them; one that ends in a blank is a
/// whole word.
Diagnostic error_at_name(const ShaderSource& source, std::string_view name, Diagnostic diagnostic);

/// The distinct identifiers of a shader.
std::vector<std::string> identifiers(const ShaderSource& source);

}  // namespace halation::glsl
