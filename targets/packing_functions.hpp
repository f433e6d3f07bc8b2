// GLSL's packing functions, written out for the versions that lack them.
#pragma once

#include "halation/program.hpp"
#include "spirv/editor.hpp"

namespace halation::targets {

/// Returns GLSL that defines each packing function that `module` calls and `target` lacks. It goes
/// before the module's own code.
std::string missing_packing_functions(const spirv::Editor& module, Glsl target);

}  // namespace halation::targets
