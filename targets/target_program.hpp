// The result of cross-compiling a shader.
#pragma once

#include "halation/program.hpp"

namespace halation::targets {

using AnyProgram = CompiledProgram<AnyTarget>;

/// Returns whether a program from storage is within the limits that the runtime relies on.
bool is_well_formed(const AnyProgram& program);

}  // namespace halation::targets
