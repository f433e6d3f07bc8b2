// Turning parameters into constants, and removing the code that they switch off.
#pragma once

#include "reflect/reflection.hpp"
#include "spirv/editor.hpp"

namespace halation {

/// Replaces each load of a member that `values` names. Returns whether there was one.
bool replace_with_constants(spirv::Editor& module, const StageReflection& reflection,
                            const BakedValues& values);

/// Has SPIRV-Tools carry constants through the module and remove the branches that they decide.
Result<spirv::Words> fold_constants(spirv::Editor& module);

bool has_specialization_constants(const spirv::Editor& module);

/// No preset can set a specialisation constant, so each becomes its default, and the lengths that
/// depend on one become numbers.
Result<spirv::Words> freeze_specialization_constants(const spirv::Words& words);

}  // namespace halation
