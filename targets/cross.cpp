#include "targets/cross.hpp"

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
  auto emitted = catching("target-error", [&] { return Result(emit_program(shader, target)); });
  if (!emitted) return about(words_missing_from(target), emitted.error());
  RETURN_IF_FAILED(check_features(emitted->program.vertex.code, target));
  RETURN_IF_FAILED(check_features(emitted->program.fragment.code, target));
  return emitted;
}

}  // namespace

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
