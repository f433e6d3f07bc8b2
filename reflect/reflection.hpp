// Lists a stage's resources, and checks the rules that do not depend on the preset.
#pragma once

#include "core/stage.hpp"
#include "halation/spirv.hpp"
#include "reflect/interface.hpp"
#include "reflect/locator.hpp"

namespace halation::reflect {

struct ReflectedMember {
  UniformMember member;
  spirv::Word index = 0;  ///< The member's index in the block as it was declared.
  bool is_row_major = false;
};

struct ReflectedBlock {
  spirv::Id variable = 0;
  std::string name;
  std::uint32_t binding = 0;
  std::vector<ReflectedMember> members;  ///< Only those that `main` reaches.
};

struct ReflectedSampler {
  spirv::Id variable = 0;
  TextureBinding binding;
};

struct StageReflection {
  std::optional<ReflectedBlock> uniforms;
  std::optional<ReflectedBlock> push_constants;
  std::vector<ReflectedSampler> samplers;
  std::vector<VertexInput> inputs;
};

/// Lists what a stage declares, and fails on anything that no preset could supply.
Result<StageReflection> reflect_stage(const spirv::Module& module, Stage stage,
                                      const Locator& locator);

/// Checks that the stages agree, and sums up what they need. `is_own_parameter` is left false.
Result<ShaderInterface> reflect_interface(const StageReflection& vertex,
                                          const StageReflection& fragment, const Locator& locator);

/// Returns whether a variable, or the block that it holds, is a GLSL built-in.
bool is_built_in(const spirv::Module& module, const spirv::Variable& variable);

}  // namespace halation::reflect
