// Turns a shader's variant into each target's code.
#pragma once

#include "reflect/variant.hpp"
#include "targets/samplers.hpp"
#include "targets/target_program.hpp"

namespace halation::targets {

/// Compiles both stages for `target` and `samplers`. If its version cannot express the shader, the
/// error names the lowest version that can, if any. Call it on a worker thread: SPIRV-Cross
/// recurses, and needs that stack.
Result<AnyProgram> cross_compile(const reflect::ShaderVariant& shader, AnyTarget target,
                                 const SamplerKey& samplers, const reflect::Locator& locator);

/// Returns a program that has the shader's bindings and no code. It fails as `cross_compile` does
/// if `target` lacks one of the shader's features.
Result<AnyProgram> outline(const reflect::ShaderVariant& shader, AnyTarget target,
                           const reflect::Locator& locator);

/// Makes SPIRV-Cross build its static tables, which it would otherwise build on first use.
void build_static_tables();

/// Applies the rewrites that every language of text needs.
void rewrite_for_text(reflect::VariantStage& stage);

// Each of these emits one stage in one language, and throws what SPIRV-Cross throws.
CompiledAst<Spirv> emit(reflect::VariantStage stage, Spirv target);
CompiledAst<Glsl> emit(reflect::VariantStage stage, Glsl target);
CompiledAst<Hlsl> emit(reflect::VariantStage stage, Hlsl target, const SamplerKey& samplers);
CompiledAst<Msl> emit(reflect::VariantStage stage, Msl target);
/// Throws wgsl::Inexpressible.
CompiledAst<Wgsl> emit(reflect::VariantStage stage, Wgsl target, const SamplerKey& samplers);

}  // namespace halation::targets
