#pragma once

#include "glsl/lexer.hpp"

namespace halation::glsl {

/// A token that stands for a name's value. It points into `digits`.
inline Token number_token(std::string_view digits) {
  return {digits.data(), 0, static_cast<std::uint16_t>(digits.size()), Token::Kind::Number};
}

/// The value of an integer expression, such as an #if's with its macros expanded; nothing if it is
/// malformed. A name that is left counts as 0. Nesting must already be known to be within the
/// limits. With `names_are_errors`, as on ES, only one that `&&` or `||` cuts off may be left.
std::optional<std::int64_t> evaluate_integer(Tokens tokens, bool names_are_errors = false);

}  // namespace halation::glsl
