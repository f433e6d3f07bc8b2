#include "reflect/variant.hpp"

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "reflect/bake.hpp"
#include "reflect/blocks.hpp"
#include "reflect/opaque_output.hpp"
#include "reflect/plain_copy.hpp"
#include "reflect/texture_uses.hpp"
#include "reflect/varyings.hpp"
#include "spirv/dead_code.hpp"
#include "spirv/prune.hpp"
#include "spirv/zero_variables.hpp"

namespace halation::reflect {
namespace {

// WebGL 2 refuses to draw with a fragment shader that never writes its output.
void write_zero_if_unwritten(spirv::Editor& fragment, const std::vector<bool>& used) {
  for (const auto& [output, global] : fragment.globals()) {
    if (global.op != spirv::Op::OpVariable ||
        global[0] != spirv::word(spirv::StorageClass::Output) || used[output] ||
        fragment.decoration(output, spirv::Decoration::Location) != 0)
      continue;
    const spirv::Id zero = fragment.null_constant(fragment.pointee(global.type));
    fragment.code.insert(fragment.main_body(),
                         {spirv::Op::OpStore, 0, 0, {spirv::id(output), spirv::id(zero)}});
    return;
  }
}

}  // namespace

Result<ShaderVariant> make_variant(LinkedShader shader, const BakedValues& baked,
                                   const BakedSizes& sizes, const Locator& locator,
                                   const std::function<bool()>& is_cancelled) {
  ReflectedStage& vertex = shader.vertex;
  ReflectedStage& fragment = shader.fragment;
  ShaderVariant variant{{}, {}, std::move(shader.shader_interface)};
  const BakedValues values = select_values(baked, parameters_read(variant.shader_interface));
  const bool is_baked = !values.empty() || !sizes.empty();
  spirv::zero_unset_variables(vertex.module);
  spirv::zero_unset_variables(fragment.module);
  if (is_baked) {
    const auto to_prune = [&](ReflectedStage& stage) {
      return spirv::StageToPrune{stage.module,
                                 known_uniforms(stage.module, stage.reflection, values, sizes)};
    };
    spirv::prune(to_prune(vertex), to_prune(fragment), is_cancelled);
    if (is_cancelled()) return error(Code::Cancelled, "cancelled");
  }

  const std::vector<bool> used = spirv::remove_dead_code(fragment.module);
  variant.shader_interface.is_plain_copy = is_plain_copy(shader);
  write_zero_if_unwritten(fragment.module, used);
  variant.shader_interface.is_opaque = has_opaque_output(fragment.module);
  ASSIGN_OR_RETURN(variant.shader_interface.unwritten_inputs,
                   link_varyings(vertex.module, fragment.module, used, locator));
  if (is_baked) spirv::remove_dead_control_flow(vertex.module);
  spirv::remove_dead_code(vertex.module);

  BindingMap& vertex_map = variant.vertex.bindings;
  BindingMap& fragment_map = variant.fragment.bindings;
  pack_block({vertex.module, vertex.reflection.uniforms, vertex_map.uniforms},
             {fragment.module, fragment.reflection.uniforms, fragment_map.uniforms},
             BufferBinding::Kind::Buffer);
  pack_block({vertex.module, vertex.reflection.push_constants, vertex_map.push_constants},
             {fragment.module, fragment.reflection.push_constants, fragment_map.push_constants},
             BufferBinding::Kind::PushConstants);
  for (const auto* block : {&vertex_map.push_constants, &fragment_map.push_constants}) {
    if (!*block || (*block)->size <= limits::kPushConstantBytes) continue;
    return error(Code::BadInterface,
                 "the stages' push constants differ, and take more than {} bytes together",
                 limits::kPushConstantBytes);
  }
  vertex_map.inputs = vertex.reflection.inputs;
  for (const ReflectedSampler& sampler : fragment.reflection.samplers) {
    if (used[sampler.variable]) fragment_map.textures.push_back(sampler.binding);
  }
  variant.vertex.module = std::move(vertex.module);
  variant.fragment.module = std::move(fragment.module);
  variant.shader_interface.texture_uses = reflect_texture_uses(variant.fragment);
  return variant;
}

}  // namespace halation::reflect
