// Runs a stage's control flow on terms. It inlines calls and unrolls loops. It follows both sides
// of a branch whose condition is unknown, and merges the variables that then differ.
#pragma once

#include "runtime/optimizer/budget.hpp"
#include "runtime/optimizer/executor.hpp"

namespace halation::runtime::optimizer {

/// Runs `main` on the executor's memory, and returns the condition under which it discards the
/// pixel. The error says why the stage cannot be traced.
Result<TermId> trace(Formula& formula, const spirv::Editor& module, Executor& executor,
                     Budget& budget);

}  // namespace halation::runtime::optimizer
