#include <spirv_glsl.hpp>

#include "core/text.hpp"
#include "targets/cross.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation {
namespace {

struct Feature {
  std::string_view mark;  // In SPIRV-Cross's output.
  const char* name;
  int desktop_version;
  int es_version;
};

constexpr int kNever = 1000;

// SPIRV-Cross writes these without a word, or asks for an extension, which would only move the
// failure to the user's machine. The author's own names end in an underscore, so none can match.
constexpr Feature kFeatures[] = {
    {"textureGather", "a gather with several offsets", 400, 310},
    {"textureQueryLod(", "textureQueryLod", 400, kNever},
    {"textureQueryLOD(", "textureQueryLod", 400, kNever},
    {"textureQueryLevels(", "textureQueryLevels", 430, kNever},
    {"GL_ARB_gpu_shader_fp64", "double precision", 400, kNever},
    {"GL_ARB_enhanced_layouts", "a varying's component", 440, kNever},
    {"Fine(", "a fine derivative", 450, kNever},
    {"Coarse(", "a coarse derivative", 450, kNever},
    {"bitfield", "a bitfield function", 400, 310},
    {"bitCount(", "bitCount", 400, 310},
    {"findLSB(", "findLSB", 400, 310},
    {"findMSB(", "findMSB", 400, 310},
    {"frexp(", "frexp", 400, 310},
    {"ldexp(", "ldexp", 400, 310},
    {"uaddCarry(", "uaddCarry", 400, 310},
    {"usubBorrow(", "usubBorrow", 400, 310},
    {"mulExtended(", "extended multiplication", 400, 310},
    {"norm4x8(", "4x8 packing", 400, 310},
    {"packUnorm2x16(", "2x16 packing", 400, 300},
    {"packSnorm2x16(", "2x16 packing", 420, 300},
    {"packHalf2x16(", "half packing", 420, 300},
    {"interpolateAt", "interpolateAt", 400, 320},
};

// Whether `mark` is part of a word that is not the author's.
bool uses(std::string_view code, std::string_view mark) {
  for (auto at = code.find(mark); at != std::string_view::npos; at = code.find(mark, at + 1)) {
    std::size_t end = at + mark.size() - 1;
    while (end < code.size() && is_word_character(code[end]) && code[end] != '_') ++end;
    if (mark.starts_with("GL_") || end == code.size() || code[end] != '_') return true;
  }
  return false;
}

void refuse_missing_features(std::string_view code, Glsl target) {
  for (const Feature& feature : kFeatures) {
    if (target.version >= (target.es ? feature.es_version : feature.desktop_version) ||
        !uses(code, feature.mark))
      continue;
    throw MissingFeature{feature.name,
                         std::string(feature.mark.substr(0, feature.mark.find_first_of("( ")))};
  }
}

}  // namespace

CompiledAst<Glsl> emit(LinkedStage stage, Glsl target) {
  rewrites::protect_names(stage);
  rewrites::push_constants_to_buffer(stage);
  // Shaders are written on desktops, which ignore `mediump` and `lowp`. ES drivers do not.
  stage.module.remove_decoration(spv::Decoration::RelaxedPrecision);
  if (target.es) rewrites::cancel_perspective(stage.module);
  if (target.version < (target.es ? 310 : 430)) rewrites::wrap_inner_arrays(stage.module);
  if (target.version < (target.es ? 310 : 400)) rewrites::gathers_to_samples(stage.module);

  spirv_cross::CompilerGLSL compiler(stage.module.write());
  spirv_cross::CompilerGLSL::Options options;
  options.version = static_cast<std::uint32_t>(target.version);
  options.es = target.es;
  options.enable_420pack_extension = false;
  options.vertex.support_nonzero_base_instance = false;
  options.fragment.default_float_precision = spirv_cross::CompilerGLSL::Options::Highp;
  options.fragment.default_int_precision = spirv_cross::CompilerGLSL::Options::Highp;
  compiler.set_common_options(options);
  std::string code = compiler.compile();
  refuse_missing_features(code, target);
  return {std::move(code), "main", std::move(stage.bindings)};
}

}  // namespace halation
