// Puts terms into an order, and back into branches. A term goes into the innermost branch that
// holds all its users.
#pragma once

#include "runtime/optimizer/formula.hpp"

namespace halation::runtime::optimizer {

/// One term, or a branch.
struct Statement {
  TermId term = 0;  ///< For a branch, the condition.
  Terms merges{};   ///< A branch yields these, and any other statement has none.
  std::vector<Statement> if_true{};
  std::vector<Statement> if_false{};
};

using Statements = std::vector<Statement>;

/// Returns code that computes the roots. It leaves out the terms that have no operands.
Statements schedule(const Formula& formula, std::span<const TermId> roots);

}  // namespace halation::runtime::optimizer
