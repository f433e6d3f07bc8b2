#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Sets a variable to zero at the start of its function, or of `main`, if it might be read before
/// all of it is set. GLSL leaves such a value undefined, and a driver's choice then depends on how
/// much it can optimise. An output counts as read at the end of `main`, and a function
/// that ends without a value returns zero. The module must be glslang's.
void zero_unset_variables(Editor& module);

}  // namespace halation::spirv
