#pragma once

#include <functional>

#include "spirv/editor.hpp"

namespace halation::targets::rewrites {

/// Passes an integer along with some textures, since a function cannot ask which texture it was
/// given. Each parameter whose type `is_chosen` accepts gains an integer parameter just before it.
///
/// `companions` must hold a constant for each variable of such a type. It gains the integer of each
/// parameter and of each loaded value.
void pass_beside_textures(spirv::Editor& module,
                          const std::function<bool(spirv::Id type)>& is_chosen,
                          std::map<spirv::Id, spirv::Operand>& companions);

}  // namespace halation::targets::rewrites
