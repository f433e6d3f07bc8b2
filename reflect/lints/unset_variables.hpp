#pragma once

#include "reflect/lints/accesses.hpp"

namespace halation::reflect {

/// Warns of the first read of each variable that comes before any write, or after only an `if`
/// that has no `else`. The warnings have the stage's lines.
Diagnostics unset_variables(const LinedStage& stage, const Accesses& accesses);

}  // namespace halation::reflect
