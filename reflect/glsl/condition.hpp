#pragma once

#include "reflect/glsl/tokens.hpp"

namespace halation::glsl {

/// The truth of an #if expression whose macros are expanded; nothing if it is malformed.
/// A name that is left counts as 0. Nesting must already be known to be within the limits.
std::optional<bool> evaluate_condition(Tokens tokens);

}  // namespace halation::glsl
