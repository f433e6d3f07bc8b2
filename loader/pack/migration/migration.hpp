// Supplies what a pack lacks from its finished code. A pack from before 1.2 has neither reflection
// nor variants, and a later one has no variant for sampler settings that the host has changed.
// This folder is the only place that searches or edits generated text.
#pragma once

#include "loader/pack/format_v1.hpp"
#include "targets/samplers.hpp"

namespace halation::loader::migration {

/// Fills in what the section "reflection" would hold. In doubt, a texture counts as filtered.
void infer_reflection(PackedProgram& packed, Language language);

/// Returns the fragment code of a generic program, changed to suit `key`. It fails with
/// Code::TargetNotPacked if the target's finished code cannot be given borders.
Result<std::string> derive_variant(const PackedProgram& generic, AnyTarget target,
                                   const targets::SamplerKey& key);

/// Returns a fragment stage that SPIRV-Cross wrote in GLSL, with each sample faded as the border
/// would fade it. A gather still sees the edge.
std::string glsl_with_borders(const CompiledAst<AnyTarget>& fragment,
                              const targets::Borders& borders);

}  // namespace halation::loader::migration
