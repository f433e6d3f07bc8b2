// Lexes a whole shader, and maps a token back to its line in the author's files.
#pragma once

#include <array>
#include <functional>

#include "glsl/lexer.hpp"
#include "presets/shader_source.hpp"

namespace halation::glsl {

/// The tokens of each chunk of a shader.
using LexedShader = std::vector<const LexedText*>;

/// Lexes each chunk once, however many shaders include it. Thread-safe.
class TokenCache {
 public:
  LexedShader lex(const presets::ShaderSource& source);

 private:
  std::array<Memo<const presets::FileChunk*, LexedText>, 3> by_state_;  // Indexed by LexerState.
};

/// Sets a diagnostic's location to the line and the column of `token`.
Diagnostic at_token(const presets::ShaderSource& source, const LexedShader& lexed,
                    const Token& token, Diagnostic diagnostic);

using IdentifierTest = std::function<bool(std::string_view identifier)>;

/// Sets a diagnostic's location to the first line of code with an identifier that `matches`
/// accepts, or to the whole file if there is none.
Diagnostic at_first_identifier(const presets::ShaderSource& source, const IdentifierTest& matches,
                               Diagnostic diagnostic);

/// Returns the distinct identifiers of a shader.
std::vector<std::string> identifiers(const presets::ShaderSource& source);

}  // namespace halation::glsl
