// Each target's hard cases, before real compilers.
#include <algorithm>

#include "core/text.hpp"
#include "tests/support/every_target.hpp"
#include "tests/support/judges.hpp"
#include "tests/support/spirv_tools.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

TEST_CASE("Each judge rejects a planted fault", "[targets]") {
  const std::tuple<AnyTarget, const char*, const char*> faults[] = {
      {Spirv{}, "main", "nain\xff"},
      {Glsl{330}, "= texture(", "= textureGather("},
      {Glsl{330}, "in vec2 hal_varying00;",
       "in vec3 hal_varying00;\n#define hal_varying00 hal_varying00.xy\n"},
      {Glsl{300, true}, "hal_varying00);", "hal_varying00) * 2;"},
      {Hlsl{}, "Source.Sample(", "Source.Sampel("},
      {Msl{}, "return out;", "if (in.hal_varying00.x > 0.5) return out;"},
      {Msl{}, "in.hal_varying00", "float3(in.hal_varying00, 1.0)"},
      {Msl{}, "in.hal_varying00", "float2(in.hal_varying00, 1.0)"}};
  for (const auto& [target, from, to] : faults) {
    INFO(to);
    AnyProgram program = program_of({}, target);
    replace_all(program.fragment.code, from, to);
    for (const std::string& verdict : verdicts(program, target)) CHECK(verdict != "");
  }
}

TEST_CASE("Names that a target reserves are changed, and the binding map follows", "[targets]") {
  const Shader shader{
      .main =
          "float kernel = average(uv.x, uv.y), float4 = new, a__b = 1.0, a_b = 2.0, M_PI_F = 3.0, "
          "INFINITY = 4.0;\n"
          "FragColor = texture(matrix, uv) * (kernel + float4 + a__b + a_b + M_PI_F + INFINITY + "
          "saturate(lerp));",
      .members = "float new; float lerp;",
      .declarations =
          "layout(binding = 2) uniform sampler2D matrix; float average(float x, float y) { return "
          "x + y; } float saturate(float x) { return x; }",
      .header = "#pragma parameter new \"\" 0 0 1\n#pragma parameter lerp \"\" 0 0 1"};
  const Sandbox box;
  for (const AnyTarget target : std::vector<AnyTarget>{Glsl{300, true}, Hlsl{}, Msl{}}) {
    const AnyProgram program =
        *must(box.load({{}, shader}, "alias0 = matrix", target)).passes[1].program;
    for (const std::string& verdict : verdicts(program, target)) CHECK(verdict == "");
    const TextureBinding& texture = program.fragment.bindings.textures.at(0);
    CHECK(texture.name == "matrix");
    CHECK(contains(program.fragment.code, " " + texture.code_name +
                                              (target == Hlsl{}  ? " : register(t2)"
                                               : target == Msl{} ? " [[texture(2)]]"
                                                                 : ";")));
  }
}

TEST_CASE("Vertex locations are kept, and ES is high precision", "[targets]") {
  const AnyProgram program = program_of({}, Glsl{300, true});
  CHECK(contains(program.vertex.code,
                 "layout(location = 1) in vec2 " + program.vertex.bindings.inputs.at(1).code_name));
  for (const char* part :
       {"precision highp float;", "precision highp int;", "uniform highp sampler2D Source;"})
    CHECK(contains(program.fragment.code, part));
  const std::string relaxed =
      program_of({.main = "float half_x = uv.x * 0.5; FragColor = vec4(half_x);",
                  .header = "precision mediump float;"},
                 Glsl{300, true})
          .fragment.code;
  CHECK_FALSE(contains(relaxed, "mediump"));
  check_everywhere({.main = "FragColor = vec4(uv, low, 1) * OutputSize;",
                    .members = "mediump vec4 OutputSize;",
                    .declarations = "layout(location = 1) in lowp float low;",
                    .vertex_declarations = "layout(location = 1) out float high;",
                    .vertex_main = "high = OutputSize.x;"});
}

TEST_CASE("Varyings of any shape link on every target", "[targets]") {
  check_everywhere(
      {.main = "FragColor = vec4(m[1], list[1]) + absent;",
       .declarations = "layout(location = 1) in mat3 m; layout(location = 4) in float list[2]; "
                       "layout(location = 9) in vec4 absent;",
       .vertex_declarations =
           "layout(location = 1) out mat3 other; layout(location = 4) out float values[2];",
       .vertex_main = "other = mat3(uv.x); values = float[](1, 2);"});
}

TEST_CASE("Array initialisers are legal wherever they land", "[targets]") {
  check_everywhere(
      {.main = "float a[2]; Holder h; for (int i = 0; i < int(uv.x); a = float[](uv.x, i++)) h = "
               "Holder(float[](uv.y, 1));\n"
               "a = uv.x > 0.5 ? float[](1, 2) : pair(uv.y); FragColor = vec4(a[0], h.items[1], "
               "first(float[](uv.x, 3)), kHeld.items[int(uv.x)]);",
       .declarations =
           "struct Holder { float items[2]; }; const Holder kHeld = Holder(float[](5, 6));\n"
           "float[2] pair(float x) { return float[](x, x); } float first(float list[2]) { return "
           "list[0]; }"});
}

TEST_CASE("A long chain stays within Metal's 256 brackets", "[targets]") {
  for (const char* step : {" + uv.y * 2.0", " * 0.5 - 1.0"}) {
    CHECK(clang_verdict(program_of({.main = "FragColor = vec4(uv.x" + repeated(step, 600) + ");"},
                                   Msl{})) == "");
  }
  CHECK(clang_verdict(program_of(
            {.main = "FragColor = " + repeated("sin(", 400) + "uv.xyxy" + repeated(")", 400) + ";"},
            Msl{})) == "");
  CHECK(clang_verdict(program_of(
            {.main = "FragColor = vec4(uv.x > 0.0" + repeated(" || uv.y == 1.0", 400) + ");"},
            Msl{})) == "");
}

TEST_CASE("In HLSL a loop samples level 0, unless the texture has mipmaps", "[targets]") {
  const Shader shader{
      .main =
          "FragColor = texture(Source, uv); for (int i = 0; i < FrameCount; ++i) FragColor += "
          "tap(Source) + textureOffset(Source, uv, ivec2(1), 2.0);",
      .members = "uint FrameCount;",
      .declarations = "vec4 tap(sampler2D from) { return texture(from, uv * 2.0); }"};
  const auto count_of = [&](std::string_view call, std::string_view keys) {
    std::string code =
        must(Sandbox().load({{}, shader}, keys, Hlsl{})).passes[1].program->fragment.code;
    replace_all(code, call, "@");
    return std::ranges::count(code, '@');
  };
  CHECK(count_of(".SampleLevel(", "") == 2);
  CHECK(count_of(".Sample(", "") == 1);
  CHECK(count_of(".SampleLevel(", "mipmap_input1 = true") == 0);
  check_everywhere(shader);
}

// Those that an old version or Direct3D needs; the pixel suite runs on such hosts too.
TEST_CASE("Rewritten code draws what the author wrote", "[targets][gl32]") {
  const std::pair<Shader, Color> cases[] = {
      {{.main = "int grid[2][3] = kGrid; int one = int(uv.x) + 1; grid[one][2] += 10; grid[0] = "
                "int[](7, 8, one);\n"
                "FragColor = vec4(grid[1][2], grid[0][2], kGrid[one][0], last(int[][](grid[1], "
                "kGrid[0]))) / 255.0;",
        .declarations = "const int kGrid[2][3] = {{1, 2, 3}, {4, 5, 6}}; int last(int rows[2][3]) "
                        "{ return rows[1][2]; }"},
       {16, 1, 4, 3}},
      {{.main = "FragColor = textureGather(Source, vec2(0.5));"}, {30, 50, 50, 30}},
      {{.main = "FragColor = textureGatherOffset(Source, vec2(0.5), ivec2(0, -1), 1);"},
       {30, 30, 10, 10}},
      {{.main = "vec4 v = vec4(1, 2, 3, 4); v[int(uv.x) + 2] = 9.0; FragColor = v / 255.0;"},
       {1, 2, 9, 4}},
      {{.main = "const ivec2 offsets[] = {{0, 0}, {1, 0}, {-1, 0}, {0, 1}}; FragColor = "
                "textureGatherOffsets(Source, vec2(0.5), offsets);"},
       {30, 50, 10, 30}},
      // Of 2, 2, 0.5 and -2, these are 1.4436, 1.3170, 0.5493 and -1.4436.
      {{.main = "float two = floor(uv.x) + 2.0; vec2 both = asinh(vec2(two, -two)); FragColor = "
                "vec4(both.x, acosh(two), atanh(two / 4.0), both.y + 2.0) * 100.0 / 255.0;"},
       {144, 132, 55, 56}}};
  for (const auto& [shader, expected] : cases) {
    check_everywhere(shader);
    for (const Host host : {Host::Gl, Host::Gles, Host::Hlsl})
      CHECK(pixel(TestStage(host).render({shader}, "", gradient({4, 4})), 0, 0) == expected);
  }
  CHECK_FALSE(contains(program_of(cases[3].first, Hlsl{}).fragment.code, "] = 9.0"));
  CHECK_FALSE(contains(program_of(cases[2].first, Hlsl{40}).fragment.code, "Gather"));
}

TEST_CASE("In HLSL an index past either end stands for that end", "[targets]") {
  const std::pair<const char*, Color> cases[] = {
      // Once unrolled, these indices are constants, which an HLSL compiler checks.
      {"float list[] = {10, 20, 30 + floor(uv.x)}; for (int i = 0; i < 4; ++i) seen[i] = "
       "list[2 * i - 3];",
       {10, 10, 20, 30}},
      {"vec3 v = vec3(10, 20, 30 + floor(uv.x)); for (int i = 0; i < 4; ++i) seen[i] = "
       "v[i + 1] + (v / 10.0)[i - 2];",
       {21, 31, 31, 32}},
      {"mat2 m = mat2(1, 2, 3, 4 + floor(uv.x)); for (uint i = 0u; i < 4u; ++i) seen[i] = "
       "m[i].y;",
       {2, 4, 4, 4}},
      {"struct { float items[2]; } rows[2]; for (int i = 0; i < 4; ++i) rows[i - 1].items[i % 2 * "
       "5] = i + 1;\n"
       "seen = vec4(rows[0].items[0], rows[0].items[1], rows[1].items[0], rows[1].items[1]);",
       {1, 2, 3, 4}}};
  for (const auto& [lines, expected] : cases) {
    const Shader shader{.main = fmt::format("vec4 seen; {} FragColor = seen / 255.0;", lines)};
    check_everywhere(shader);
    CHECK(pixel(TestStage(Host::Hlsl).render({shader}, "", gradient({4, 4})), 0, 0) == expected);
  }
}

TEST_CASE("A noperspective varying is linear on the screen, on ES too", "[targets][gl32]") {
  // The right edge has w = 3, which would bend a varying that is corrected for perspective.
  const Shader shader{
      .main = "FragColor = vec4(across, pair.x, pair.y + gl_FragCoord.z * 0.0, 255) / 255.0;",
      .declarations =
          "layout(location = 1) noperspective in float across; layout(location = 2) noperspective "
          "in vec2 pair;",
      .vertex_declarations =
          "layout(location = 1) noperspective out float across; layout(location = 2) noperspective "
          "out vec2 pair;",
      .vertex_main =
          "gl_Position *= 1.0 + 2.0 * uv.x; across = 80.0 * uv.x; pair = vec2(160.0 * uv.x, 7);"};
  Shader without_coordinate = shader;
  replace_all(without_coordinate.main, "gl_FragCoord.z", "1.0");
  for (const Shader& each : {shader, without_coordinate}) {
    check_everywhere(each);
    for (const Host host : {Host::Gl, Host::Gles})
      CHECK(pixel(TestStage(host).render({each}, "", gradient({4, 4})), 1, 0) ==
            Color{30, 60, 7, 255});
  }
}

TEST_CASE("interpolateAt reaches an element of a varying, whatever became of it", "[targets]") {
  Shader shader{
      .main =
          "FragColor = vec4(interpolateAtOffset(list[1], vec2(0)), interpolateAtCentroid(absent), "
          "255) / 255.0;",
      .declarations =
          "layout(location = 1) noperspective in vec2 list[2]; layout(location = 5) in float "
          "absent;",
      .vertex_declarations = "layout(location = 1) noperspective out vec2 list[2];",
      .vertex_main = "gl_Position *= 2.0; list[0] = vec2(0); list[1] = vec2(80.0 * uv.x, 7);"};
  CHECK(validation_errors(program_of(shader, Spirv{}).fragment.code) == "");
  CHECK(Sandbox().load({shader}, "", Msl{23}));
  for (const Host host : {Host::Vulkan, Host::Gl, Host::Gles})
    CHECK(pixel(TestStage(host).render({shader}, "", gradient({4, 4})), 1, 0) ==
          Color{30, 7, 0, 255});
  replace_all(shader.main, "list[1]", "list[int(uv.x)]");
  CHECK(refusal(Sandbox().load({shader})).code == "unsupported");
}

TEST_CASE("No target is given what it lacks", "[targets]") {
  const std::pair<const char*, std::vector<AnyTarget>> cases[] = {
      {"uint carry; FragColor.x = uaddCarry(uint(uv.x), 1u, carry);", {Glsl{330}, Hlsl{}}},
      {"FragColor.x = float(double(uv.x) * 1.5lf);", {Glsl{330}, Glsl{320, true}, Msl{}}},
      {"FragColor.x = gl_HelperInvocation ? 0.0 : 1.0;", {Glsl{330}, Glsl{300, true}, Hlsl{}}},
      {"FragColor.x = gl_PrimitiveID;", {Glsl{300, true}, Msl{}}},
      {"FragColor.x = gl_Layer;", {Glsl{330}, Glsl{300, true}}},
      {"FragColor.x = gl_SampleID;", {Glsl{330}, Glsl{300, true}}},
      {"FragColor.xy = interpolateAtCentroid(uv);", {Glsl{330}, Msl{}}}};
  for (const auto& [line, targets] : cases) {
    for (const AnyTarget target : targets) {
      INFO(to_string(target) << ": " << line);
      const Diagnostic error =
          refusal(Sandbox().load({{.main = fmt::format("\n{}", line)}}, "", target));
      CHECK(error.code == "target-error");
      CHECK(error.location.line == 16);
    }
  }
}

TEST_CASE("What a version cannot express is named, at its line, with the lowest that can",
          "[targets]") {
  const Shader shader{.main = "\nFragColor = vec4(bitCount(int(uv.x)));"};
  for (const auto& [target, lowest] :
       {std::pair{Glsl{330}, "glsl:400"}, {Glsl{300, true}, "glsl:310es"}}) {
    const Diagnostic error = refusal(Sandbox().load({shader}, "", target));
    CHECK(error.message ==
          fmt::format(
              "for {}: this version lacks bitCount; the lowest version that can express it is {}",
              to_string(target), lowest));
    CHECK(error.location.line == 16);
  }
  CHECK(Sandbox().load({{.main = "float bitfield = uv.x; FragColor = vec4(bitfield);"}}, "",
                       Glsl{330}));
}

TEST_CASE("Targets are read with and without their versions", "[targets]") {
  for (const auto& [text, expected] : {std::pair{"glsl", "glsl:450"},
                                       {"glsl:310es", "glsl:310es"},
                                       {"hlsl:4.0", "hlsl:40"},
                                       {"msl", "msl:2.0"},
                                       {"spirv", "spirv"}}) {
    CHECK(to_string(must(parse_target(text))) == expected);
  }
  for (const char* text : {"", "glsl:", "glsl:300", "glsl:330es", "hlsl:30", "wgsl:1", "cg",
                           "g.l.s.l:3.3.0", "glsl:3.3.0"})
    CHECK(refusal(parse_target(text)).code == "bad-target");
}

TEST_CASE("SPIR-V has no relaxed precision, which a mobile driver would obey", "[targets]") {
  const Shader shader{.main = "mediump float half_x = uv.x * 0.5; FragColor = vec4(half_x);"};
  const std::string code = disassemble(program_of(shader, Spirv{}).fragment.code);
  CHECK(contains(code, "half_x"));
  CHECK_FALSE(contains(code, "RelaxedPrecision"));
}

TEST_CASE("A shader can ask whether SwapCount is bound", "[targets]") {
  const Shader shader{
      .main = "\n#ifdef _HAS_SWAPCOUNT_UNIFORM\nFragColor = vec4(SwapCount);\n#endif\n",
      .members = "uint SwapCount;"};
  CHECK(contains(program_of(shader, Glsl{330}).fragment.code, "SwapCount)"));
}

}  // namespace
}  // namespace halation::test
