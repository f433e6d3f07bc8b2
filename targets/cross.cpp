#include "targets/cross.hpp"

#include <spirv_cross_error_handling.hpp>

#include "core/errors.hpp"
#include "targets/features.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation {
namespace {

template <class Target>
CompiledAst<AnyTarget> emit_as_any(const LinkedStage& stage, Target target) {
  CompiledAst<Target> ast = emit(stage, target);
  return {{reinterpret_cast<const char*>(ast.code.data()), ast.code.size() * sizeof ast.code[0]},
          std::move(ast.entry_point),
          std::move(ast.bindings)};
}

CompiledAst<AnyTarget> emit_any(const LinkedStage& stage, AnyTarget target) {
  switch (target.language) {
    case Language::Spirv: return emit_as_any(stage, Spirv{});
    case Language::Glsl: return emit_as_any(stage, Glsl{target.version, false});
    case Language::GlslEs: return emit_as_any(stage, Glsl{target.version, true});
    case Language::Hlsl: return emit_as_any(stage, Hlsl{target.version});
    case Language::Msl: break;
  }
  return emit_as_any(stage, Msl{target.version});
}

TargetProgram emit_program(const LinkedShader& shader, AnyTarget target) {
  TargetProgram emitted{{emit_any(shader.vertex, target), emit_any(shader.fragment, target)}};
  if (target.language != Language::Hlsl) return emitted;
  LinkedStage flat = shader.fragment;
  std::vector<std::string> samplers;
  for (const spirv::Id variable : rewrites::sample_level_zero_in_loops(flat.module)) {
    for (const TextureBinding& texture : flat.bindings.textures) {
      if (flat.module.global(variable) == nullptr || flat.module.name(variable) == texture.name)
        samplers.push_back(texture.name);
    }
  }
  if (!samplers.empty())
    emitted.with_mipmaps = {
        samplers, std::exchange(emitted.program.fragment.code, emit_any(flat, target).code)};
  return emitted;
}

Result<TargetProgram> try_target(const LinkedShader& shader, AnyTarget target) {
  auto emitted = catching([&]() -> Result<TargetProgram> {
    try {
      return emit_program(shader, target);
    } catch (const spirv_cross::CompilerError& refusal) {
      return about(words_missing_from(target), error("target-error", "{}", refusal.what()));
    }
  });
  RETURN_IF_FAILED(emitted);
  RETURN_IF_FAILED(check_features(emitted->program.vertex.code, target));
  RETURN_IF_FAILED(check_features(emitted->program.fragment.code, target));
  return emitted;
}

}  // namespace

void build_static_tables() {
  // This is a vertex shader whose `main` is empty.
  constexpr spirv::Word kEmptyShader[] = {
      0x07230203, 0x00010000, 0, 5,          0, 0x00020011, 1, 0x0003000e, 0,         1,
      0x0005000f, 0,          3, 0x6e69616d, 0, 0x00020013, 1, 0x00030021, 2,         1,
      0x00050036, 1,          3, 0,          2, 0x000200f8, 4, 0x000100fd, 0x00010038};
  const LinkedStage empty{*spirv::Editor::parse(kEmptyShader), {}};
  for (const AnyTarget target : default_targets()) emit_any(empty, target);
}

void rewrite_for_text(LinkedStage& stage) {
  rewrites::protect_names(stage);
  rewrites::push_constants_to_buffer(stage);
  rewrites::return_on_every_path(stage.module);
  rewrites::keep_stores_to_parameters(stage.module);
  rewrites::simplify_switches(stage.module);
  rewrites::drop_control_flow_hints(stage.module);
}

CompiledAst<Spirv> emit(LinkedStage stage, Spirv /*target*/) {
  return {stage.module.write(), "main", std::move(stage.bindings)};
}

Result<TargetProgram> cross_compile(const LinkedShader& shader, AnyTarget target) {
  auto program = try_target(shader, target);
  if (program || is_system_fault(program.error())) return program;
  Diagnostic failure = program.error();
  if (failure.message.ends_with('.')) failure.message.pop_back();
  failure.message = fmt::format("for {}: {}", to_string(target), failure.message);
  for (const int version : versions_of(target.language)) {
    if (version <= target.version) continue;
    target.version = version;
    if (!try_target(shader, target)) continue;
    failure.message +=
        fmt::format("; the lowest version that can express it is {}", to_string(target));
    break;
  }
  return failure;
}

}  // namespace halation
