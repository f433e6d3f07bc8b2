// A stage's resources, and the rules that they must keep whatever the preset.
#pragma once

#include "presets/shader_file.hpp"
#include "reflect/interface.hpp"
#include "spirv/module.hpp"

namespace halation {

struct ReflectedMember {
  UniformMember member;
  spirv::Word index = 0;  ///< In the declared block.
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

/// Errors are `about` a name.
Result<StageReflection> reflect_stage(const spirv::Module& module, Stage stage);

/// Checks that the stages agree, and sums up what they need. `is_own_parameter` is left false.
Result<ShaderInterface> reflect_interface(const StageReflection& vertex,
                                          const StageReflection& fragment);

/// Whether a variable, or the block that it holds, is one of GLSL's own.
bool is_built_in(const spirv::Module& module, const spirv::Variable& variable);

}  // namespace halation
