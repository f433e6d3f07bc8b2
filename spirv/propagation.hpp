#pragma once

#include <functional>

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Replaces each use of a scalar or vector that has the same value in every run with that constant.
/// Values are followed through variables, arguments and returns, and past branches that cannot be
/// taken. The blocks must be in the order that `remove_dead_branches` leaves.
/// Once `is_cancelled` returns true, it finds no more constants and so ends sooner.
void propagate_constants(Editor& module, const std::function<bool()>& is_cancelled);

}  // namespace halation::spirv
