#pragma once

#include "glsl/lexer.hpp"
#include "halation/result.hpp"

namespace halation::glsl {

/// Holds an error, and the token at which to report it.
struct TokenError {
  Token token;
  Diagnostic diagnostic;
};

/// Returns an error if preprocessed code exceeds the limits on nesting or on the length of a list.
/// The compilers recurse once for each bracket, and once for each operator of a chain.
std::optional<TokenError> check_nesting(Tokens tokens);

}  // namespace halation::glsl
