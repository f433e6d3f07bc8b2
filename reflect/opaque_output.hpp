#pragma once

#include "spirv/editor.hpp"

namespace halation::reflect {

/// Returns whether a fragment stage writes an alpha of 1 to every pixel that it keeps. It knows
/// only the usual way to write that, `FragColor = vec4(color, 1.0)`. Call it once every path sets
/// the output.
bool has_opaque_output(const spirv::Editor& fragment);

}  // namespace halation::reflect
