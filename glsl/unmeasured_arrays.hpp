// Checks the uses of arrays whose length only glslang can evaluate, such as
// `float taps[int(2.0 * kRadius)]`.
#pragma once

#include <unordered_map>

#include "glsl/nesting.hpp"

namespace halation::glsl {

/// A variable, a member or a function whose type holds such an array.
struct Unmeasured {
  const Token* declaration = nullptr;
  bool is_nested = false;  ///< An element or member of it may itself hold such an array.
  bool is_uniform = false;
};

using UnmeasuredNames = std::unordered_map<std::string_view, Unmeasured>;

/// Returns an error if the code may compare one of `names`, or copy it out of a uniform block.
/// glslang expands every element of an array to do either.
std::optional<TokenError> check_unmeasured_uses(Tokens tokens, const UnmeasuredNames& names);

}  // namespace halation::glsl
