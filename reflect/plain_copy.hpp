#pragma once

#include "reflect/link.hpp"

namespace halation::reflect {

/// Returns whether the shader fills its target with `Source`, unchanged. It knows only the usual
/// way to write that, with no branch and no call. Call it before the varyings are linked.
bool is_plain_copy(const LinkedShader& shader);

}  // namespace halation::reflect
