// Turning parameters into constants, and removing the code that they switch off.
#pragma once

#include "reflect/reflection.hpp"
#include "reflect/spirv/editor.hpp"

namespace halation {

/// Replaces each load of a member that `values` names. Returns whether there was one.
bool replace_with_constants(spirv::Editor& module, const StageReflection& reflection,
                            const BakedValues& values);

/// Has SPIRV-Tools carry constants through the module and remove the branches that they decide.
Result<spirv::Words> fold_constants(spirv::Editor& module);

}  // namespace halation
