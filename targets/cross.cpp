#include "targets/cross.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/errors.hpp"
#include "targets/features.hpp"
#include "targets/languages.hpp"
#include "targets/left_out.hpp"
#include "targets/rewrites/rewrites.hpp"
#include "targets/wgsl/symbols.hpp"

#if HALATION_WITHOUT_GLSL && HALATION_WITHOUT_HLSL && HALATION_WITHOUT_MSL
struct CrossError : std::exception {};
#else
#include <spirv_cross_error_handling.hpp>
using CrossError = spirv_cross::CompilerError;
#endif

namespace halation::targets {
namespace {

bool tests_for_nan_or_infinity(const spirv::Editor& module) {
  return std::ranges::any_of(module.code, [](const spirv::Instruction& each) {
    return each.op == spirv::Op::OpIsNan || each.op == spirv::Op::OpIsInf;
  });
}

template <class Target>
CompiledAst<AnyTarget> emit_as_any([[maybe_unused]] reflect::VariantStage stage, Target target,
                                   [[maybe_unused]] const auto&... options) {
  if constexpr (is_left_out(AnyTarget(Target{}).language)) {
    throw std::logic_error("a target's emitter is left out");
  } else {
    const bool needs_strict_floats = tests_for_nan_or_infinity(stage.module);
    CompiledAst<Target> ast = emit(std::move(stage), target, options...);
    return {{reinterpret_cast<const char*>(ast.code.data()), ast.code.size() * sizeof ast.code[0]},
            std::move(ast.entry_point),
            std::move(ast.bindings),
            needs_strict_floats};
  }
}

CompiledAst<AnyTarget> emit_any(reflect::VariantStage stage, AnyTarget target,
                                const SamplerKey& samplers) {
  rewrites::emulate_borders(stage.module, samplers.borders);
  switch (target.language) {
    case Language::Spirv: return emit_as_any(std::move(stage), Spirv{});
    case Language::Glsl: return emit_as_any(std::move(stage), Glsl{target.version, false});
    case Language::GlslEs: return emit_as_any(std::move(stage), Glsl{target.version, true});
    case Language::Hlsl: return emit_as_any(std::move(stage), Hlsl{target.version}, samplers);
    case Language::Msl: return emit_as_any(std::move(stage), Msl{target.version});
    case Language::Wgsl: return emit_as_any(std::move(stage), Wgsl{}, samplers);
    case Language::Dxbc:
    case Language::Dxil: break;  // The loader compiles these from HLSL.
  }
  throw std::logic_error("a target has no emitter");
}

Result<AnyProgram> try_target(const reflect::ShaderVariant& shader, AnyTarget target,
                              const SamplerKey& samplers, const reflect::Locator& locator) {
  return catching([&]() -> Result<AnyProgram> {
    RETURN_IF_FAILED(check_features(shader.vertex.module, target, locator));
    RETURN_IF_FAILED(check_features(shader.fragment.module, target, locator));
    try {
      return AnyProgram{emit_any(shader.vertex, target, {}),
                        emit_any(shader.fragment, target, samplers)};
    } catch (const CrossError& failure) {
      return error(Code::TargetError, "{}", failure.what());
    } catch (const wgsl::Inexpressible& lack) {
      return error(Code::TargetError, "the language lacks {}", lack.what());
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
  for (const AnyTarget target : default_targets()) emit_any(empty, target, {});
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

Result<AnyProgram> cross_compile(const reflect::ShaderVariant& shader, AnyTarget target,
                                 const SamplerKey& samplers, const reflect::Locator& locator) {
  if (is_left_out(target.language)) {
    return error(Code::NoCompiler,
                 "this build of Halation cannot compile to {}; load a pack that holds it",
                 to_string(target));
  }
  auto program = try_target(shader, target, samplers, locator);
  if (program || is_system_fault(program.error())) return program;
  Diagnostic failure = program.error();
  if (failure.message.ends_with('.')) failure.message.pop_back();
  failure.message = fmt::format("for {}: {}", to_string(target), failure.message);
  for (const int version : info_of(target.language).versions) {
    if (version <= target.version) continue;
    target.version = version;
    if (!try_target(shader, target, samplers, locator)) continue;
    failure.message +=
        fmt::format("; the lowest version that can express it is {}", to_string(target));
    break;
  }
  return failure;
}

Result<AnyProgram> outline(const reflect::ShaderVariant& shader, AnyTarget target,
                           const reflect::Locator& locator) {
  if (is_left_out(target.language) || !check_features(shader.vertex.module, target, locator) ||
      !check_features(shader.fragment.module, target, locator))
    return cross_compile(shader, target, {}, locator);
  return AnyProgram{{.bindings = shader.vertex.bindings}, {.bindings = shader.fragment.bindings}};
}

}  // namespace halation::targets
