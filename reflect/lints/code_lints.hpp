#pragma once

#include "presets/shader_source.hpp"

namespace halation::reflect {

/// Returns all of a shader's errors of GLSL; or, if it has none, warnings of values that its code
/// leaves undefined. Call it on a worker thread, since it runs glslang.
Diagnostics lint_code(const presets::ShaderSource& source);

}  // namespace halation::reflect
