#pragma once

#include "glsl/nesting.hpp"

namespace halation::glsl {

/// The compilers' time grows with the square of a function's statements, of the distinct numbers,
/// and of the distinct pairs of caller and callee. Says where preprocessed code has too many.
std::optional<TokenError> check_size_limits(Tokens tokens);

}  // namespace halation::glsl
