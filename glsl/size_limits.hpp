#pragma once

#include "glsl/nesting.hpp"

namespace halation::glsl {

/// Returns an error if preprocessed code has too many statements, distinct numbers, or distinct
/// pairs of caller and callee. The compilers' time grows with the square of the last two, and of
/// the statements in one function.
std::optional<TokenError> check_size_limits(Tokens tokens);

}  // namespace halation::glsl
