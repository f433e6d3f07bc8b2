#include "targets/cross.hpp"

#include <stdexcept>

#include "core/errors.hpp"
#include "targets/features.hpp"
#include "targets/languages.hpp"
#include "targets/left_out.hpp"
#include "targets/rewrites/rewrites.hpp"

#if HALATION_WITHOUT_GLSL && HALATION_WITHOUT_HLSL && HALATION_WITHOUT_MSL
struct CrossError : std::exception {};
#else
#include <spirv_cross_error_handling.hpp>
using CrossError = spirv_cross::CompilerError;
#endif

namespace halation::targets {
namespace {

template <class Target>
CompiledAst<AnyTarget> emit_as_any(const reflect::VariantStage& stage, Target target) {
  if constexpr (is_left_out(AnyTarget(Target{}).language)) {
    throw std::logic_error("a target's emitter is left out");
  } else {
    CompiledAst<Target> ast = emit(stage, target);
    return {{reinterpret_cast<const char*>(ast.code.data()), ast.code.size() * sizeof ast.code[0]},
            std::move(ast.entry_point),
            std::move(ast.bindings)};
  }
}

CompiledAst<AnyTarget> emit_any(const reflect::VariantStage& stage, AnyTarget target) {
  switch (target.language) {
    case Language::Spirv: return emit_as_any(stage, Spirv{});
    case Language::Glsl: return emit_as_any(stage, Glsl{target.version, false});
    case Language::GlslEs: return emit_as_any(stage, Glsl{target.version, true});
    case Language::Hlsl: return emit_as_any(stage, Hlsl{target.version});
    case Language::Msl: return emit_as_any(stage, Msl{target.version});
    case Language::Dxbc:
    case Language::Dxil: break;  // The loader compiles these from HLSL.
  }
  throw std::logic_error("a target has no emitter");
}

TargetProgram emit_program(const reflect::ShaderVariant& shader, AnyTarget target) {
  TargetProgram emitted{{emit_any(shader.vertex, target), emit_any(shader.fragment, target)}};
  if (target.language != Language::Hlsl) return emitted;
  reflect::VariantStage flat = shader.fragment;
  std::vector<std::string> samplers;
  for (const spirv::Id variable : rewrites::sample_level_zero_in_loops(flat.module)) {
    for (const TextureBinding& texture : flat.bindings.textures) {
      if (flat.module.global(variable) == nullptr || flat.module.name(variable) == texture.name)
        samplers.push_back(texture.name);
    }
  }
  if (samplers.empty()) return emitted;
  // Few textures have mipmaps, so the code that samples level 0 is the usual one.
  std::string& code = emitted.program.fragment.code;
  emitted.with_mipmaps = {std::move(samplers), std::move(code)};
  code = emit_any(flat, target).code;
  return emitted;
}

Result<TargetProgram> try_target(const reflect::ShaderVariant& shader, AnyTarget target,
                                 const reflect::Locator& locator) {
  return catching([&]() -> Result<TargetProgram> {
    RETURN_IF_FAILED(check_features(shader.vertex.module, target, locator));
    RETURN_IF_FAILED(check_features(shader.fragment.module, target, locator));
    try {
      return emit_program(shader, target);
    } catch (const CrossError& failure) {
      return error(Code::TargetError, "{}", failure.what());
    }
  });
}

}  // namespace

void build_static_tables() {
  // This is a vertex shader whose `main` is empty.
  constexpr spirv::Word kEmptyShader[] = {
      0x07230203, 0x00010000, 0, 5,          0, 0x00020011, 1, 0x0003000e, 0,         1,
      0x0005000f, 0,          3, 0x6e69616d, 0, 0x00020013, 1, 0x00030021, 2,         1,
      0x00050036, 1,          3, 0,          2, 0x000200f8, 4, 0x000100fd, 0x00010038};
  const reflect::VariantStage empty{*spirv::Editor::parse(kEmptyShader), {}};
  for (const AnyTarget target : default_targets()) emit_any(empty, target);
}

void rewrite_for_text(reflect::VariantStage& stage) {
  rewrites::protect_names(stage);
  rewrites::push_constants_to_buffer(stage);
  rewrites::return_on_every_path(stage.module);
  rewrites::keep_stores_to_parameters(stage.module);
  rewrites::simplify_switches(stage.module);
  rewrites::drop_control_flow_hints(stage.module);
}

CompiledAst<Spirv> emit(reflect::VariantStage stage, Spirv /*target*/) {
  return {stage.module.write(), "main", std::move(stage.bindings)};
}

Result<TargetProgram> cross_compile(const reflect::ShaderVariant& shader, AnyTarget target,
                                    const reflect::Locator& locator) {
  if (is_left_out(target.language)) {
    return error(Code::NoCompiler,
                 "this build of Halation cannot compile to {}; load a pack that holds it",
                 to_string(target));
  }
  auto program = try_target(shader, target, locator);
  if (program || is_system_fault(program.error())) return program;
  Diagnostic failure = program.error();
  if (failure.message.ends_with('.')) failure.message.pop_back();
  failure.message = fmt::format("for {}: {}", to_string(target), failure.message);
  for (const int version : info_of(target.language).versions) {
    if (version <= target.version) continue;
    target.version = version;
    if (!try_target(shader, target, locator)) continue;
    failure.message +=
        fmt::format("; the lowest version that can express it is {}", to_string(target));
    break;
  }
  return failure;
}

}  // namespace halation::targets
