// Turns parameters and sizes into constants.
#pragma once

#include "reflect/reflection.hpp"
#include "spirv/editor.hpp"

namespace halation::reflect {

/// Replaces each load of a member that `values` or `sizes` names.
void replace_with_constants(spirv::Editor& module, const StageReflection& reflection,
                            const BakedValues& values, const BakedSizes& sizes);

}  // namespace halation::reflect
