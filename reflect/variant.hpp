// Specialises a linked shader for some baked values. Every target starts from the result.
#pragma once

#include "reflect/link.hpp"

namespace halation::reflect {

struct VariantStage {
  spirv::Editor module;
  BindingMap bindings;  ///< These are SPIR-V's bindings, which a target's rewrites may change.
};

struct ShaderVariant {
  VariantStage vertex;
  VariantStage fragment;
  ShaderInterface shader_interface;
};

/// Bakes the values and sizes that the shader reads, removes dead code, matches the varyings, and
/// packs the uniform blocks.
Result<ShaderVariant> make_variant(LinkedShader shader, const BakedValues& baked,
                                   const BakedSizes& sizes, const Locator& locator,
                                   const std::function<bool()>& is_cancelled);

}  // namespace halation::reflect
