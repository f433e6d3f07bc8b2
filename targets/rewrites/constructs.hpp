#pragma once

#include "spirv/editor.hpp"

namespace halation::targets::rewrites {

/// Returns the functions that run an instruction for which `matches` is true, either directly or in
/// a function that they call.
std::set<spirv::Id> functions_running(const spirv::Editor& module, bool (*matches)(spv::Op));

/// Returns the merge blocks of the loops, branches and switches that run an instruction for which
/// `matches` is true, either directly or in a function that they call.
std::set<spirv::Id> constructs_running(const spirv::Editor& module, bool (*matches)(spv::Op));

}  // namespace halation::targets::rewrites
