#pragma once

#include "glsl/lexer.hpp"
#include "halation/result.hpp"

namespace halation::glsl {

/// A reason to stop, and the token to blame for it.
struct TokenError {
  Token token;
  Diagnostic diagnostic;
};

/// The compilers recurse once for each bracket and each operator of a chain. Says where
/// preprocessed code would take them past the limits.
std::optional<TokenError> check_nesting(Tokens tokens);

}  // namespace halation::glsl
