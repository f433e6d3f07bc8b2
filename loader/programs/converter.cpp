#include "loader/programs/converter.hpp"

#include "core/errors.hpp"
#include "loader/open/opener.hpp"
#include "loader/programs/compile.hpp"
#include "loader/programs/compiler.hpp"

namespace halation::loader {
namespace {

// The curves and the primaries are those of IEC 61966-2-1 (sRGB), ITU-R BT.2100 and BT.2087.
constexpr std::string_view kSource = R"(#version 450
#pragma parameter FROM "The source's colour space" 0 0 2 1
#pragma parameter TO "The output's colour space" 0 0 2 1
#pragma parameter WHITE "SDR's white in nits" 0 0 10000 1
#pragma parameter BOX_X "The width to average over, as a share of the source's" 0 0 1
#pragma parameter BOX_Y "The height to average over" 0 0 1
#pragma parameter SWAP "Swap red and blue" 0 0 1 1
layout(std140, binding = 0) uniform UBO { mat4 MVP; float FROM, TO, WHITE, BOX_X, BOX_Y, SWAP; };
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() {
  gl_Position = MVP * Position;
  uv = TexCoord;
}
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
layout(binding = 1) uniform sampler2D Source;

const float HDR10 = 1.0, SCRGB = 2.0;
const float SCRGB_NITS = 80.0, PQ_NITS = 10000.0;
const float M1 = 2610.0 / 16384.0, M2 = 2523.0 / 32.0;
const float C1 = 3424.0 / 4096.0, C2 = 2413.0 / 128.0, C3 = 2392.0 / 128.0;
const mat3 BT709_TO_BT2020 = mat3(0.627404, 0.069097, 0.016391,
                                  0.329283, 0.919541, 0.088013,
                                  0.043313, 0.011362, 0.895596);
const mat3 BT2020_TO_BT709 = mat3(1.660491, -0.124550, -0.018151,
                                  -0.587641, 1.132899, -0.100579,
                                  -0.072850, -0.008349, 1.118730);

// Both functions measure light in nits, with BT.709's primaries.
vec3 decode(vec3 signal) {
  if (FROM == SCRGB) return signal * SCRGB_NITS;
  vec3 x = clamp(signal, 0.0, 1.0);
  if (FROM == HDR10) {
    vec3 p = pow(x, vec3(1.0 / M2));
    return BT2020_TO_BT709 * pow(max(p - C1, 0.0) / (C2 - C3 * p), vec3(1.0 / M1)) * PQ_NITS;
  }
  return mix(x / 12.92, pow((x + 0.055) / 1.055, vec3(2.4)), step(0.04045, x)) * WHITE;
}

vec3 encode(vec3 nits) {
  if (TO == SCRGB) return nits / SCRGB_NITS;
  if (TO == HDR10) {
    vec3 p = pow(clamp(BT709_TO_BT2020 * nits / PQ_NITS, 0.0, 1.0), vec3(M1));
    return pow((C1 + C2 * p) / (1.0 + C3 * p), vec3(M2));
  }
  vec3 x = clamp(nits / WHITE, 0.0, 1.0);
  return mix(x * 12.92, 1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, x));
}

// Weighs each pixel by its area within the box. Rounding leaves slivers, which do not count.
vec4 box_average() {
  vec2 size = vec2(textureSize(Source, 0));
  vec2 low = max(uv - 0.5 * vec2(BOX_X, BOX_Y), 0.0) * size;
  vec2 high = min(uv + 0.5 * vec2(BOX_X, BOX_Y), 1.0) * size;
  ivec2 first = ivec2(low + 0.01), last = ivec2(high - 0.01);
  vec4 sum = vec4(0.0);
  float area = 0.0;
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      vec2 overlap = min(vec2(x, y) + 1.0, high) - max(vec2(x, y), low);
      sum += overlap.x * overlap.y * texelFetch(Source, ivec2(x, y), 0);
      area += overlap.x * overlap.y;
    }
  }
  return sum / area;
}

void main() {
  vec4 color = texture(Source, uv);
  if (BOX_X > 0.0) color = box_average();
  if (SWAP > 0.0) color = color.bgra;
  if (FROM != TO) color.rgb = encode(decode(color.rgb));
  FragColor = color;
}
)";

}  // namespace

Result<CompiledPass<AnyTarget>> compile_converter(const Context& context, AnyTarget target) {
  if constexpr (!has_compiler()) {
    return error(Code::NoCompiler,
                 "this build of Halation loads only packs, so it cannot convert or swap colours");
  }
  ContextOptions options = context.options();
  options.files = built_in_file(kSource);
  options.load_budget = limits::kLoadBudget;
  ContextState state(std::move(options), Services::of(context));
  Diagnostics ignored;
  ASSIGN_OR_RETURN(Preset preset, Opener(state).open("(converter).slang", {}, ignored));
  const CompileOptions plain;
  ProgramStore programs(state, plain);
  ASSIGN_OR_RETURN(const auto compiled, compile_preset(state, programs, std::move(preset), target));
  return compiled.passes.front();
}

}  // namespace halation::loader
