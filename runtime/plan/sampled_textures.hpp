#pragma once

#include "halation/program.hpp"

namespace halation {

/// Whether a stage may read `texture` through its filter, rather than only fetch or gather its
/// texels. Packs do not record that, so it is read from the code. A function that samples its
/// parameter counts for every texture that is passed to any function.
bool may_filter(const CompiledAst<AnyTarget>& stage, Language language,
                const TextureBinding& texture);

}  // namespace halation
