#pragma once

#include "glsl/nesting.hpp"

namespace halation::glsl {

/// glslang walks, copies and compares arrays and structs part by part, so a few lines that double
/// a type would take all of its time or memory. Says where preprocessed code declares one that is
/// past the limits. A length that is more than integer arithmetic is checked after glslang has
/// worked it out, and such an array may not be used in a way that makes glslang walk it. Nesting
/// must already be known to be within the limits.
std::optional<TokenError> check_value_sizes(Tokens tokens);

}  // namespace halation::glsl
