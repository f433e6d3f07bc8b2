#include "targets/features.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "reflect/interface.hpp"

namespace halation {
namespace {

struct Feature {
  std::string_view mark;  // In SPIRV-Cross's output.
  const char* name;
  int glsl, es, hlsl, msl;   // The lowest version of each that has it.
  std::string_view words{};  // In the author's code, if that is not `mark`.
};

constexpr int kNever = 1000;

constexpr Feature kFeatures[] = {
    {"textureQueryLod(", "textureQueryLod", 400, kNever, 41, 22},
    {"textureQueryLOD(", "textureQueryLod", 400, kNever, 41, 22, "textureQueryLod"},
    {"textureQueryLevels(", "textureQueryLevels", 430, kNever, 0, 0},
    {"double", "double precision", 400, kNever, 50, kNever, "double |dvec|dmat"},
    {"GL_ARB_gpu_shader_fp64", "double precision", 400, kNever, 0, 0, "double |dvec|dmat"},
    {"shader_int64", "64-bit integers", 400, kNever, 60, 22, "int64_t|64vec"},
    {"for Int64", "64-bit integers", 400, kNever, 60, 22, "int64_t|64vec"},
    {"for Int16", "16-bit integers", 400, kNever, 0, 0, "int16_t|i16vec|u16vec"},
    {"int8_t", "8-bit integers", 400, kNever, kNever, 0, "int8_t|i8vec|u8vec"},
    {"for FP16", "16-bit floats", kNever, kNever, 0, 0, "float16_t|f16vec"},
    {"Fine(", "a fine derivative", 450, kNever, 50, 0},
    {"Coarse(", "a coarse derivative", 450, kNever, 50, 0},
    {"bitfield", "a bitfield function", 400, 310, 0, 0},
    {"bitCount(", "bitCount", 400, 310, 0, 0},
    {"findLSB(", "findLSB", 400, 310, 0, 0},
    {"findMSB(", "findMSB", 400, 310, 0, 0},
    {"frexp(", "frexp", 400, 310, 0, 0},
    {"ldexp(", "ldexp", 400, 310, 0, 0},
    {"uaddCarry(", "uaddCarry", 400, 310, kNever, 0},
    {"usubBorrow(", "usubBorrow", 400, 310, kNever, 0},
    {"mulExtended(", "extended multiplication", 400, 310, kNever, 0},
    {"interpolateAt", "interpolateAt", 400, 320, 50, 23},
    {"sample in ", "interpolation by sample", 400, 320, 0, 0, "sample "},
    {"gl_Sample", "shading by sample", 400, 320, 41, 0},
    {"gl_ClipDistance", "gl_ClipDistance", 150, kNever, 0, 0},
    {"gl_CullDistance", "gl_CullDistance", 450, kNever, 0, kNever},
    {"gl_PrimitiveID", "gl_PrimitiveID", 150, 320, 0, 22},
    {"gl_Layer", "gl_Layer", 430, 320, 0, 20},
    {"gl_ViewportIndex", "gl_ViewportIndex", 430, kNever, 0, 20},
    {"IsHelperLane(", "gl_HelperInvocation", 0, 0, 66, 0, "gl_HelperInvocation"},
    {"gl_HelperInvocation", "gl_HelperInvocation", 450, 310, 66, 23},
    {"early_fragment_tests", "early_fragment_tests", 420, 310, 0, 0},
};

bool lacks(AnyTarget target, const Feature& feature) {
  switch (target.language) {
    case Language::Glsl: return target.version < feature.glsl;
    case Language::GlslEs: return target.version < feature.es;
    case Language::Hlsl: return target.version < feature.hlsl;
    case Language::Msl: return target.version < feature.msl;
    case Language::Spirv: break;
  }
  return false;
}

std::string_view words_of(const Feature& feature) {
  return feature.words.empty() ? feature.mark.substr(0, feature.mark.find_first_of("( "))
                               : feature.words;
}

// Whether `mark` is part of a word that is not the author's, whose names end in an underscore.
bool uses(std::string_view code, std::string_view mark) {
  for (auto at = code.find(mark); at != std::string_view::npos; at = code.find(mark, at + 1)) {
    std::size_t end = at + mark.size() - 1;
    while (end < code.size() && is_word_character(code[end]) && code[end] != '_') ++end;
    if (mark.starts_with("GL_") || end == code.size() || code[end] != '_') return true;
  }
  return false;
}

}  // namespace

Result<> check_features(std::string_view code, AnyTarget target) {
  for (const Feature& feature : kFeatures) {
    if (!lacks(target, feature) || !uses(code, feature.mark)) continue;
    return about(fmt::format("*{}", words_of(feature)),
                 error("target-error", "this version lacks {}", feature.name));
  }
  return {};
}

std::string words_missing_from(AnyTarget target) {
  std::string words = "*";
  for (const Feature& feature : kFeatures) {
    if (lacks(target, feature)) words.append(words_of(feature)).append("|");
  }
  return words;
}

}  // namespace halation
