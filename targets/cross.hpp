// From a linked shader to each target's code.
#pragma once

#include "reflect/link.hpp"
#include "targets/target.hpp"

namespace halation {

/// What the target's version cannot express is an error that names the lowest version that can.
/// Errors are `about` a name. Only for use on Workers.
Result<TargetProgram> cross_compile(const LinkedShader& shader, AnyTarget target);

/// Has SPIRV-Cross make the static tables that it would otherwise make in the middle of its work.
void build_static_tables();

/// Applies the rewrites that GLSL, HLSL and MSL all need.
void rewrite_for_text(LinkedStage& stage);

// One stage for one language. These throw what SPIRV-Cross throws.
CompiledAst<Spirv> emit(LinkedStage stage, Spirv target);
CompiledAst<Glsl> emit(LinkedStage stage, Glsl target);
CompiledAst<Hlsl> emit(LinkedStage stage, Hlsl target);
CompiledAst<Msl> emit(LinkedStage stage, Msl target);

}  // namespace halation
