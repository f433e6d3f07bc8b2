// Arrays whose length only glslang can work out, such as `float taps[int(2.0 * kRadius)]`.
#pragma once

#include <unordered_map>

#include "glsl/nesting.hpp"

namespace halation::glsl {

/// A variable, a member or a function whose type holds such an array.
struct Unmeasured {
  const Token* declaration = nullptr;
  bool is_nested = false;  ///< One index or member may still lead to such an array.
  bool is_uniform = false;
};

using UnmeasuredNames = std::unordered_map<std::string_view, Unmeasured>;

/// glslang spells out every element when it compares an array, or copies one out of a uniform
/// block. Says where the code may do that to one of `names`.
std::optional<TokenError> check_unmeasured_uses(Tokens tokens, const UnmeasuredNames& names);

}  // namespace halation::glsl
