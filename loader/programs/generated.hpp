// Compiles the shaders that Halation has written itself, as SPIR-V, for a preset's chain.
#pragma once

#include <array>

#include "halation/context.hpp"
#include "halation/spirv.hpp"
#include "targets/samplers.hpp"

namespace halation::loader {

struct GeneratedShader {
  std::array<spirv::Words, 2> modules;  ///< These are indexed by Stage.
  targets::SamplerKey samplers;
};

/// Returns a pass for each shader, whose `inputs` are left for the caller to fill. The preset must
/// have its sources, and `target` must not be bytecode.
Result<std::vector<CompiledPass<AnyTarget>>> compile_generated(
    const Context& context, const Preset& preset, std::span<const GeneratedShader> shaders,
    AnyTarget target, const std::atomic<bool>& is_cancelled);

}  // namespace halation::loader
