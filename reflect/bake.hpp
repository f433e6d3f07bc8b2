// Tells the optimiser the values of baked parameters and sizes.
#pragma once

#include "reflect/reflection.hpp"
#include "spirv/interpreter.hpp"

namespace halation::reflect {

/// Finds each load of a member that `values` or `sizes` names, and each load of another size.
spirv::KnownUniforms known_uniforms(spirv::Editor& module, const StageReflection& reflection,
                                    const BakedValues& values, const BakedSizes& sizes);

}  // namespace halation::reflect
