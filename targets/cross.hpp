// From a linked shader to each target's code.
#pragma once

#include "reflect/link.hpp"
#include "targets/target.hpp"

namespace halation {

/// What the target's version cannot express is an error that names the lowest version that can.
/// Errors are `about` a name. Only for use on Workers.
Result<TargetProgram> cross_compile(const LinkedShader& shader, AnyTarget target);

// One stage for one language. These throw what SPIRV-Cross throws.
CompiledAst<Spirv> emit(LinkedStage stage, Spirv target);
CompiledAst<Glsl> emit(LinkedStage stage, Glsl target);
CompiledAst<Hlsl> emit(LinkedStage stage, Hlsl target);
CompiledAst<Msl> emit(LinkedStage stage, Msl target);

}  // namespace halation
