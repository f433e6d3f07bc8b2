// Turns parameters into constants, and removes the code that they switch off.
#pragma once

#include "reflect/reflection.hpp"
#include "spirv/editor.hpp"

namespace halation::reflect {

/// Replaces each load of a member that `values` names. Returns whether there was one.
bool replace_with_constants(spirv::Editor& module, const StageReflection& reflection,
                            const BakedValues& values);

/// Runs SPIRV-Tools to propagate constants and to remove the branches that they make dead.
Result<spirv::Words> fold_constants(spirv::Editor& module);

bool has_specialization_constants(const spirv::Editor& module);

/// Replaces each specialisation constant with its default, since no preset can set one. Array
/// lengths that depend on one become plain constants.
Result<spirv::Words> freeze_specialization_constants(const spirv::Words& words);

}  // namespace halation::reflect
