#pragma once

#include "spirv/interpreter.hpp"

namespace halation::spirv {

struct StageToPrune {
  Editor& module;
  KnownUniforms uniforms;
};

/// Turns baked uniforms into constants, and removes all that these make needless: values that are
/// known, branches that are never taken, and code that then changes no output. The remaining
/// arithmetic stays as written, and no function is inlined. Where a constant could change a result
/// (see hazards.hpp), the code still computes that one value from the uniform.
///
/// The modules must be glslang's, and the time is linear in their size. Once `is_cancelled` returns
/// true, it stops, and the modules are of no use.
void prune(const StageToPrune& vertex, const StageToPrune& fragment,
           const std::function<bool()>& is_cancelled);

}  // namespace halation::spirv
