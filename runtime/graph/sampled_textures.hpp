#pragma once

#include "halation/program.hpp"

namespace halation::runtime {

/// Returns whether a stage may read `texture` through its filter, rather than only fetch or gather
/// its texels. Packs do not record that, so it is read from the code. If any function samples its
/// parameter, every texture that is passed to a function counts as filtered.
bool may_filter(const CompiledAst<AnyTarget>& stage, Language language,
                const TextureBinding& texture);

}  // namespace halation::runtime
