#include "reflect/link.hpp"

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "reflect/bake.hpp"
#include "reflect/blocks.hpp"
#include "reflect/builtins.hpp"
#include "reflect/reflection.hpp"
#include "reflect/varyings.hpp"
#include "spirv/complexity.hpp"
#include "spirv/dead_code.hpp"
#include "spirv/unneeded_extensions.hpp"

namespace halation {
namespace {

struct OpenStage {
  StageModule module;
  StageReflection reflection;
};

Result<OpenStage> open(const spirv::Words& words, Stage stage) {
  OpenStage open;
  ASSIGN_OR_RETURN(open.module.declared, spirv::Module::read(words));
  ASSIGN_OR_RETURN(open.module.editor, spirv::Editor::parse(words));
  if (has_specialization_constants(open.module.editor)) {
    ASSIGN_OR_RETURN(const spirv::Words frozen, freeze_specialization_constants(words));
    ASSIGN_OR_RETURN(open.module.declared, spirv::Module::read(frozen));
    ASSIGN_OR_RETURN(open.module.editor, spirv::Editor::parse(frozen));
  }
  ASSIGN_OR_RETURN(open.reflection, reflect_stage(open.module.declared, stage));
  RETURN_IF_FAILED(spirv::check_complexity(open.module.editor));
  spirv::remove_unneeded_extensions(open.module.editor);
  return open;
}

// Another pass's parameter may share its name with a built-in, which then wins here.
BakedValues values_for(const ShaderInterface& interface, const BakedValues& baked) {
  BakedValues values;
  for (const ShaderInterface::Member& member : interface.members) {
    const auto value = baked.find(member.name);
    if (value == baked.end() || member.type != UniformType::Float) continue;
    if (member.is_own_parameter || find_builtin_uniform(member.name) == nullptr)
      values.insert(*value);
  }
  return values;
}

Result<> bake_stage(OpenStage& stage, Stage which, const BakedValues& values) {
  if (!replace_with_constants(stage.module.editor, stage.reflection, values)) return {};
  ASSIGN_OR_RETURN(const spirv::Words words, fold_constants(stage.module.editor));
  // Inlining may take a shader past a limit that it kept; its constants serve without folding.
  if (auto folded = open(words, which)) stage = *std::move(folded);
  return {};
}

}  // namespace

Result<LinkedShader> link(const spirv::Words& vertex_words, const spirv::Words& fragment_words,
                          const std::set<std::string_view>& own_parameters,
                          const BakedValues& baked) {
  ASSIGN_OR_RETURN(OpenStage vertex, open(vertex_words, Stage::Vertex));
  ASSIGN_OR_RETURN(OpenStage fragment, open(fragment_words, Stage::Fragment));
  LinkedShader shader;
  ASSIGN_OR_RETURN(shader.interface, reflect_interface(vertex.reflection, fragment.reflection));
  for (auto& member : shader.interface.members)
    member.is_own_parameter = own_parameters.contains(member.name);

  if (const BakedValues values = values_for(shader.interface, baked); !values.empty()) {
    RETURN_IF_FAILED(bake_stage(vertex, Stage::Vertex, values));
    RETURN_IF_FAILED(bake_stage(fragment, Stage::Fragment, values));
  }

  const std::vector<bool> used = spirv::remove_dead_code(fragment.module.editor);
  ASSIGN_OR_RETURN(shader.interface.unwritten_inputs,
                   link_varyings(vertex.module, fragment.module, used));
  spirv::remove_dead_code(vertex.module.editor);

  BindingMap& vertex_map = shader.vertex.bindings;
  BindingMap& fragment_map = shader.fragment.bindings;
  pack_block({vertex.module.editor, vertex.reflection.uniforms, vertex_map.uniforms},
             {fragment.module.editor, fragment.reflection.uniforms, fragment_map.uniforms},
             BufferBinding::Kind::Buffer);
  pack_block(
      {vertex.module.editor, vertex.reflection.push_constants, vertex_map.push_constants},
      {fragment.module.editor, fragment.reflection.push_constants, fragment_map.push_constants},
      BufferBinding::Kind::PushConstants);
  for (const auto* block : {&vertex_map.push_constants, &fragment_map.push_constants}) {
    if (!*block || (*block)->size <= limits::kPushConstantBytes) continue;
    return error("bad-interface",
                 "the stages' push constants differ, and take more than {} bytes together",
                 limits::kPushConstantBytes);
  }
  vertex_map.inputs = vertex.reflection.inputs;
  for (const ReflectedSampler& sampler : fragment.reflection.samplers) {
    if (used[sampler.variable]) fragment_map.textures.push_back(sampler.binding);
  }
  shader.vertex.module = std::move(vertex.module.editor);
  shader.fragment.module = std::move(fragment.module.editor);
  return shader;
}

}  // namespace halation
