#pragma once

#include "glsl/lexer.hpp"

namespace halation::glsl {

/// Makes a number token to replace a name with its value. The token points into `digits`.
inline Token number_token(std::string_view digits) {
  return {digits.data(), 0, static_cast<std::uint16_t>(digits.size()), Token::Kind::Number};
}

/// Evaluates an integer expression, such as an #if's condition with its macros expanded. Returns
/// nothing if it is malformed. A remaining name counts as 0; with `names_are_errors`, as on ES, it
/// is an error unless `&&` or `||` short-circuits it. Nesting must already have been checked
/// against the limits.
std::optional<std::int64_t> evaluate_integer(Tokens tokens, bool names_are_errors = false);

}  // namespace halation::glsl
