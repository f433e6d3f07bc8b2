#include "targets/packing_functions.hpp"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <set>

namespace halation::targets {
namespace {

struct PackingFunction {
  GLSLstd450 number;
  const char* name;
  int glsl, es;  // The lowest GLSL and GLSL ES versions that have the function.
  const char* result;
  const char* parameter;
  const char* body;
};

// These use no bit casts, which GLSL 150 lacks. Half floats are scaled by shifted integers, since
// `exp2` need not be exact, and their exponent is corrected because `log2` need not be either.
constexpr PackingFunction kPackingFunctions[] = {
    {GLSLstd450PackUnorm4x8, "packUnorm4x8", 400, 310, "uint", "vec4 v", R"(
    uvec4 b = uvec4(roundEven(clamp(v, 0.0, 1.0) * 255.0)) << uvec4(0u, 8u, 16u, 24u);
    return b.x | b.y | b.z | b.w;)"},
    {GLSLstd450PackSnorm4x8, "packSnorm4x8", 400, 310, "uint", "vec4 v", R"(
    uvec4 b = uvec4(ivec4(roundEven(clamp(v, -1.0, 1.0) * 127.0)) & 255) << uvec4(0u, 8u, 16u, 24u);
    return b.x | b.y | b.z | b.w;)"},
    {GLSLstd450PackUnorm2x16, "packUnorm2x16", 400, 300, "uint", "vec2 v", R"(
    uvec2 b = uvec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0));
    return b.x | (b.y << 16u);)"},
    {GLSLstd450PackSnorm2x16, "packSnorm2x16", 420, 300, "uint", "vec2 v", R"(
    uvec2 b = uvec2(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0)) & 65535);
    return b.x | (b.y << 16u);)"},
    {GLSLstd450PackHalf2x16, "packHalf2x16", 420, 300, "uint", "vec2 v", R"(
    vec2 a = min(abs(v), 65536.0) * 16384.0;
    uvec2 e = uvec2(clamp(log2(max(a, 1.0)), 0.0, 30.0));
    e += uvec2(greaterThanEqual(a, vec2(uvec2(2u) << e)));
    e -= uvec2(lessThan(max(a, 1.0), vec2(uvec2(1u) << e)));
    uvec2 b = (e << 10u) + uvec2(roundEven(a * vec2(uvec2(1u << 30u) >> e) * (1.0 / 1048576.0)));
    b |= uvec2(lessThan(v, vec2(0.0))) << 15u | uvec2(equal(v, vec2(0.0))) * uvec2(lessThan(1.0 / v, vec2(0.0))) << 15u;
    b |= uvec2(isnan(v)) * 0x7e00u;
    return b.x | (b.y << 16u);)"},
    {GLSLstd450UnpackUnorm4x8, "unpackUnorm4x8", 400, 310, "vec4", "uint p", R"(
    return vec4((uvec4(p) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0;)"},
    {GLSLstd450UnpackSnorm4x8, "unpackSnorm4x8", 400, 310, "vec4", "uint p", R"(
    return max(vec4((ivec4(int(p)) << ivec4(24, 16, 8, 0)) >> 24) / 127.0, -1.0);)"},
    {GLSLstd450UnpackUnorm2x16, "unpackUnorm2x16", 400, 300, "vec2", "uint p", R"(
    return vec2(p & 65535u, p >> 16u) / 65535.0;)"},
    {GLSLstd450UnpackSnorm2x16, "unpackSnorm2x16", 420, 300, "vec2", "uint p", R"(
    return max(vec2((ivec2(int(p)) << ivec2(16, 0)) >> 16) / 32767.0, -1.0);)"},
    {GLSLstd450UnpackHalf2x16, "unpackHalf2x16", 420, 300, "vec2", "uint p", R"(
    uvec2 b = uvec2(p, p >> 16u);
    uvec2 e = (b >> 10u) & 31u;
    vec2 a = vec2((b & 1023u) | (min(e, 1u) << 10u)) * vec2(uvec2(1u) << max(e, 1u)) * (1.0 / 33554432.0);
    a = mix(a, vec2(equal(b & 1023u, uvec2(0u))) / vec2(e - 31u), equal(e, uvec2(31u)));
    return mix(a, -a, notEqual(b & 32768u, uvec2(0u)));)"},
};

}  // namespace

std::string missing_packing_functions(const spirv::Editor& module, Glsl target) {
  const spirv::Id library = module.standard_library();
  std::set<spirv::Word> called;
  for (const spirv::Instruction& call : module.code) {
    if (call.op == spirv::Op::OpExtInst && call[0] == library) called.insert(call[1]);
  }
  std::string text;
  for (const PackingFunction& function : kPackingFunctions) {
    if (!called.contains(function.number) ||
        target.version >= (target.es ? function.es : function.glsl))
      continue;
    // The macro renames the function, since a driver may define the real name in every version and
    // reject a second definition.
    text += fmt::format("\n#define {0} hal_{0}\n{1} {0}({2})\n{{{3}\n}}\n", function.name,
                        function.result, function.parameter, function.body);
  }
  if (target.es && !text.empty()) text.insert(0, "precision highp float;\nprecision highp int;\n");
  return text;
}

}  // namespace halation::targets
