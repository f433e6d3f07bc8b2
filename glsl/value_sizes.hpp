#pragma once

#include "glsl/nesting.hpp"

namespace halation::glsl {

/// Returns an error if preprocessed code declares an array or a struct that is past the limits.
/// glslang walks, copies and compares these part by part, so a few lines that each double a type
/// could take all of its time or memory. A length that needs more than integer arithmetic is
/// checked after glslang has evaluated it, and such an array may not be used in a way that makes
/// glslang walk it. Nesting must already have been checked against the limits.
std::optional<TokenError> check_value_sizes(Tokens tokens);

}  // namespace halation::glsl
