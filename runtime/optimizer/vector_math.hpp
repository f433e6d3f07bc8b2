// Breaks GLSL's operators and functions on vectors and matrices into terms.
#pragma once

#include "runtime/optimizer/layouts.hpp"

namespace halation::runtime::optimizer {

/// Returns the scalars of an operation's result, or none for an operation that has no terms.
Terms calculate(Formula& formula, Operation operation, std::span<const Terms* const> arguments,
                const TypeLayout& result);

}  // namespace halation::runtime::optimizer
