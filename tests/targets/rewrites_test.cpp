// GLSL that some target cannot take as it is written: it must be legal there, and mean the same.
#include "core/text.hpp"
#include "tests/support/every_target.hpp"
#include "tests/support/microsoft_judges.hpp"
#include "tests/support/rewriting.hpp"

namespace halation::test {
namespace {

void check_meaning(const Shader& shader, Color expected) {
  INFO(shader.main);
  check_everywhere(shader);
  for (const Host host : chosen_or({Host::Vulkan, Host::Gl, Host::SmallGles, Host::Hlsl}))
    CHECK(pixel(TestStage(host).render({shader}, "", gradient({4, 4})), 0, 0) == expected);
}

TEST_CASE("fma multiplies before it adds, even into its own operand", "[targets][gl32]") {
  check_meaning(seeing("seen = vec4(1, 2, 3, one); seen = fma(seen, vec4(3), vec4(5));\n"
                       "seen.w *= fma(seen.x, 2.0, 1.0);"),
                {8, 11, 14, 136});
}

TEST_CASE("A function may end without a value, or in a discard", "[targets]") {
  check_meaning(seeing("seen = vec4(level(one), pair(one).high, kept(one), looped(one));",
                       "struct Pair { int low, high; };\n"
                       "int level(int x) { if (x == 0) return 3; else if (x == 1) return 4; }\n"
                       "Pair pair(int x) { switch (x) { case 1: return Pair(5, 6); } }\n"
                       "float kept(int x) { if (x > 0) return 7.0; discard; }\n"
                       "int looped(int x) { while (true) { if (++x > 7) return x; } }"),
                {4, 6, 7, 8});
}

TEST_CASE("A float that is given by its bits becomes a literal in HLSL, unless it is special",
          "[targets]") {
  const Shader shader = seeing(
      "seen.xy = vec2(intBitsToFloat(0x41200000), -uintBitsToFloat(0xc0400000u)) * float(one);\n"
      "seen.z = intBitsToFloat(0x7f800000) > float(one) ? 7.0 : 0.0;");
  for (const Host host : {Host::Vulkan, Host::Hlsl, Host::SmallGles})
    CHECK(pixel(TestStage(host).render({shader}, "", gradient({4, 4})), 0, 0) ==
          Color{10, 3, 7, 0});
  const std::string code =
      must(Sandbox().load({shader}, "", Hlsl{})).passes[0].program->fragment.code;
  CHECK(contains(code, "asfloat(2139095040)"));
  CHECK(code.find("asfloat(") == code.rfind("asfloat("));
  const std::string for_browsers = program_of(shader, Glsl{300, true}).fragment.code;
  CHECK(contains(for_browsers, "intBitsToFloat(2139095040)"));
  CHECK(for_browsers.find("BitsToFloat(") == for_browsers.rfind("BitsToFloat("));
}

TEST_CASE("Many calls in a row with other constants become a loop where FXC compiles them",
          "[targets]") {
  // The function is long, and each call depends on the one before.
  const std::string function = fmt::format(
      "int cursor = 0; int glyph(ivec2 shape, int one) {{ int sum = 0; {} return (sum + ++cursor * "
      "shape.y) % 7; }}",
      repeated("sum += shape.x * one; sum -= one;", 20));
  std::string lines = "int total = 0; bool is_on = one > 0; if (is_on) {";
  int expected = 0;
  for (int i = 1; i <= 24; ++i) {
    lines += fmt::format("total += glyph(ivec2({}, {}), one);", i, i % 5);
    if (i == 10) lines += "seen.y = float(total);";
    expected += (20 * (i - 1) + i * (i % 5)) % 7;
    if (i == 10) lines += fmt::format("seen.y -= {}.0;", expected - 3);
  }
  const Shader shader =
      seeing(lines + "} seen.x = float(total); seen.z = float(cursor);", function);
  check_meaning(shader, {expected, 3, 24, 0});
  const auto mentions = [&](AnyTarget target) {
    const std::string code =
        must(Sandbox().load({shader}, "", target)).passes[0].program->fragment.code;
    return std::ranges::count_if(split(code, '\n'),
                                 [](std::string_view line) { return contains(line, "glyph_("); });
  };
  CHECK(mentions(Hlsl{}) == 1 + 2);
  CHECK(mentions(Glsl{300, true}) == 1 + 2);
  CHECK(mentions(Glsl{}) == 1 + 24);
}

TEST_CASE("A run-time index may choose what is written", "[targets]") {
  check_meaning(seeing("mat2 m = mat2(1, 2, 3, 4); m[one] = vec2(5, 6); m[one - 1][one] = 9.0;\n"
                       "seen = vec4(m[0], m[1]);"),
                {1, 9, 5, 6});
  check_meaning(seeing("seen.w = 8.0 * modf(6.25 + float(one), seen[one]);"), {0, 7, 0, 2});
  check_meaning(
      seeing("Row rows[2] = Row[](Row(int[](1, 2, 3)), Row(int[](4, 5, 6)));\n"
             "rows[one].cells[one + 1] = 9; Row last = rows[0]; last.cells[one] += 20;\n"
             "seen = vec4(rows[1].cells[1], rows[1].cells[2], last.cells[1], last.cells[2]);",
             "struct Row { int cells[3]; };"),
      {5, 9, 22, 3});
}

TEST_CASE("The output may be written through a run-time index", "[targets]") {
  check_meaning(
      {.main = "for (int i = 0; i < 4 + int(uv.x); ++i) FragColor[i] = float(i) / 255.0;"},
      {0, 1, 2, 3});
}

TEST_CASE("A hint to unroll or to flatten binds no compiler", "[targets]") {
  const Shader shader = seeing(
      "[[unroll]] for (int i = 0; i < 3 * one; ++i) seen.x += texture(Source, uv).r * 255.0;\n"
      "[[dont_flatten]] if (one > 0) seen.y = texture(Source, uv).g * 255.0;");
  check_meaning(shader, {30, 10, 0, 0});
  for (const char* hint : {"[unroll]", "[branch]"})
    CHECK_FALSE(contains(program_of(shader, Hlsl{}).fragment.code, hint));
}

TEST_CASE("A continue inside switches goes on with the loop", "[targets]") {
  check_meaning(
      seeing("for (int i = 0; i < 3 + one; ++i) {\n"
             "  switch (i) {\n"
             "    case 0: continue;\n"
             "    default: switch (i & 1) { case 0: seen.x += 1.0; continue; default: break; }\n"
             "      seen.y += 1.0;\n"
             "  }\n"
             "  seen.z += float(i);\n"
             "}"),
      {1, 2, 4, 0});
}

TEST_CASE("Bools keep their values in structs and arrays", "[targets]") {
  check_meaning(
      seeing("bool plain[2] = bool[](one == 0, one == 1); Switches s; s.on = plain;\n"
             "s.pair = bvec2(s.on[1], false); Switches copy = s; flip(copy.on); plain = copy.on;\n"
             "seen = vec4(s.on[one], s.pair.x, plain[one], plain[0]);",
             "struct Switches { bool on[2]; bvec2 pair; };\n"
             "void flip(inout bool list[2]) { list = bool[](!list[0], !list[1]); }"),
      {1, 1, 0, 1});
}

TEST_CASE("Varyings may share a location by their components", "[targets]") {
  Shader shader = seeing("seen = vec4(front, back, tail.y);",
                         "layout(location = 3, component = 0) in vec2 front;\n"
                         "layout(location = 3, component = 3) in float back;\n"
                         "layout(location = 4, component = 1) in vec2 tail;");
  shader.vertex_declarations =
      "layout(location = 3, component = 0) out vec2 a; layout(location = 3, component = 3) out "
      "float b; layout(location = 4) out vec4 whole;";
  shader.vertex_main = "a = vec2(1, 2); b = 3.0; whole = vec4(4, 5, 6, 7);";
  check_meaning(shader, {1, 2, 3, 6});
}

TEST_CASE("Sampling an integer texture gives the nearest texel, wrapped", "[targets]") {
  const Shader writer{.main = "FragColor = uvec4(1000u + uint(gl_FragCoord.x));",
                      .header = "#pragma format R32_UINT",
                      .output_type = "uvec4"};
  const Shader reader = seeing(
      "seen = vec4(uvec4(texture(Numbers, vec2(0.7, uv.y)).x, textureLod(Numbers, vec2(1.3, 0.5), "
      "0.0).x, textureOffset(Numbers, uv, ivec2(3, 0)).x, textureProj(Numbers, vec3(-0.2, 1, "
      "2)).x) - 990u);",
      "layout(binding = 2) uniform usampler2D Numbers;");
  for (const AnyTarget target : std::vector<AnyTarget>{Hlsl{40}, Hlsl{}, Msl{}}) {
    const Compiled compiled = must(Sandbox().load({writer, reader}, "alias0 = Numbers", target));
    for (const std::string& verdict : verdicts(*compiled.passes[1].program, target))
      CHECK(verdict == "");
  }
  // The texels asked for are 2, 5, 3 and -1, of four.
  const std::pair<const char*, Color> wraps[] = {{"clamp_to_edge", {12, 13, 13, 10}},
                                                 {"repeat", {12, 11, 13, 13}},
                                                 {"mirrored_repeat", {12, 12, 13, 10}}};
  for (const auto& [wrap, expected] : wraps) {
    for (const Host host : {Host::Vulkan, Host::Hlsl}) {
      const Image picture = TestStage(host).render(
          {writer, reader}, fmt::format("alias0 = Numbers\nwrap_mode1 = {}", wrap),
          gradient({4, 4}));
      CHECK(pixel(picture, 0, 0) == expected);
    }
  }
}

// The expected words follow from the formulas in section 8.4 of the GLSL specification.
TEST_CASE("Packing functions give the same bits on the oldest GLSL", "[targets][gl32]") {
  const std::pair<const char*, std::uint32_t> cases[] = {
      {"packUnorm4x8(vec4(0.2, 1.5, -1, 0.6) * k)", 0x9900ff33},
      {"packSnorm4x8(vec4(-1, 1, -0.2, 0) * k)", 0x00e77f81},
      {"packUnorm2x16(vec2(0.2, 1) * k)", 0xffff3333},
      {"packSnorm2x16(vec2(-2, 0.25) * k)", 0x20008001},
      {"packHalf2x16(vec2(1, -2.5) * k)", 0xc1003c00},
      {"packHalf2x16(vec2(65504, 1.0 / 16777216.0) * k)", 0x00017bff},
      {"packHalf2x16(vec2(1e9, 0) * k)", 0x00007c00},
      {"packHalf2x16(unpackHalf2x16(0x83ffb555u * uint(one)))", 0x83ffb555},
      {"uint(unpackHalf2x16(0x56400000u * uint(one)).y)", 100},
      {"uint(dot(unpackUnorm4x8(0x33ff0066u * uint(one)), vec4(10, 7, 100, 1000)) + 0.5)", 304},
      {"uint(dot(unpackSnorm4x8(0x807f0081u * uint(one)), vec4(-1, 7, 20, -300)) + 0.5)", 321},
      {"uint(dot(unpackUnorm2x16(0xffff3333u * uint(one)), vec2(10, 300)) + 0.5)", 302},
      {"uint(dot(unpackSnorm2x16(0x7fff8000u * uint(one)), vec2(-4, 50)) + 0.5)", 54}};
  // Each pixel of one row shows a case.
  std::string calls;
  Image expected{{std::size(cases), 1}};
  for (const auto& [call, word] : cases) {
    calls += fmt::format("if (column-- == 0) word = {};\n", call);
    for (const int shift : {0, 8, 16, 24})
      expected.pixels.push_back(static_cast<std::uint8_t>(word >> shift));
  }
  const Shader shader = seeing(
      fmt::format("int column = int(gl_FragCoord.x); uint word = 0u; float k = float(one);\n{}"
                  "seen = vec4((uvec4(word) >> uvec4(0, 8, 16, 24)) & 255u);",
                  calls));
  check_everywhere(shader);
  for (const auto& [host, target] :
       {std::pair{Host::Gl, Glsl{150}}, {Host::Gles, Glsl{300, true}}}) {
    TestStage stage(host);
    stage.set_output(expected.size);
    stage.chain = must(stage.gpu->create_chain(
        uncached_context(), must(stage.load({shader}, "", target)), stage.chain_options));
    stage.draw(gradient({1, 1}));
    CHECK(stage.picture().pixels == expected.pixels);
  }
}

TEST_CASE("A run-time index may choose the column of a varying", "[targets]") {
  Shader shader =
      seeing("seen = vec4(m[one], m[one + 1][one]);", "layout(location = 1) flat in mat3 m;");
  shader.vertex_declarations = "layout(location = 1) flat out mat3 m;";
  shader.vertex_main = "m = mat3(1, 2, 3, 4, 5, 6, 7, 8, 9);";
  check_meaning(shader, {4, 5, 6, 8});
}

TEST_CASE("A loop of unknown length may take derivatives", "[targets]") {
  const Shader shader = seeing("for (float x = uv.y; x < 3.0; ++x) seen.x += slope();",
                               "float slope() { return 8.0 * dFdx(uv.x); }");
  check_meaning(shader, {6, 0, 0, 0});
  CHECK(contains(program_of(shader, Hlsl{}).fragment.code, "[loop]"));
}

TEST_CASE("A division by zero whose result is not used spoils nothing", "[targets]") {
  check_meaning(seeing("for (int i = 0; i < 4; ++i) { ivec2 part = ivec2(12 * one) / i + 7 % i; "
                       "if (i > 0) seen[i] = float(part.y); }"),
                {0, 12, 7, 5});
}

TEST_CASE("Specialisation constants keep their defaults, and printing is left out", "[targets]") {
  Shader shader = seeing(
      "float list[kCount]; debugPrintfEXT(\"%d\", ++one); seen = vec4(list.length(), kGain, one, "
      "0);",
      "layout(constant_id = 0) const int kCount = 3; layout(constant_id = 7) const float kGain = "
      "5.0;");
  shader.header += "\n#extension GL_EXT_debug_printf : require";
  check_meaning(shader, {3, 5, 2, 0});
}

TEST_CASE("HLSL interpolates by its own name, and in sixteenths of a pixel", "[targets]") {
  const AnyProgram program = program_of(
      {.main = "FragColor = vec4(interpolateAtOffset(uv, uv), interpolateAtCentroid(uv));"},
      Hlsl{});
  // glslang's HLSL front end shares the misspelling, so it is no judge of this.
  for (const MicrosoftCompiler& compiler : microsoft_compilers())
    CHECK(microsoft_verdicts(compiler, {&program, 1}, 60).front() == "");
  CHECK(contains(program.fragment.code, "EvaluateAttributeCentroid("));
  CHECK(contains(program.fragment.code, "int2(clamp(floor(hal_varying00 * 16.0f.xx)"));
}

TEST_CASE("A switch that holds a loop keeps its breaks and fall-throughs, baked too", "[targets]") {
  Shader shader = seeing(
      "for (int k = 0; k < 4 * one; ++k) { float sum = 0.0;\n"
      "  switch (k) {\n"
      "    case 2: sum += 100.0;\n"
      "    default: for (int i = 0; i < one + k; ++i) sum += GAIN; if (k == 3) break;\n"
      "    case 7: case 0: sum += 10.0; if (k == 0) { seen.x = sum; continue; }\n"
      "  }\n"
      "  seen[k] = sum + 50.0;\n"
      "}");
  shader.members = "float GAIN;";
  shader.header += "\n#pragma parameter GAIN \"\" 2 0 9";
  const Color expected{10, 64, 166, 58};
  check_meaning(shader, expected);
  CHECK_FALSE(contains(program_of(shader, Hlsl{}).fragment.code, "switch"));
  for (const Host host : {Host::Gl, Host::Hlsl}) {
    TestStage stage(host);
    stage.chain = stage.make_chain({shader}, "", {.bake = true});
    stage.draw(gradient({4, 4}));
    CHECK(pixel(stage.picture(), 0, 0) == expected);
  }
}

TEST_CASE("A constant array reaches the caller through an out parameter", "[targets]") {
  check_meaning(seeing("float taps[2]; fill(taps); seen = vec4(taps[0], taps[one], 0, 0);",
                       "void fill(out float list[2]) { list = float[](3, 4); }"),
                {3, 4, 0, 0});
}

TEST_CASE("A specialisation constant may give the length of a varying", "[targets]") {
  Shader shader =
      seeing("seen = vec4(list[one], list[3], nonuniformEXT(after), last(one));",
             "layout(location = 1) in float list[kHalf * 2]; layout(location = 9) in float after;\n"
             "float last(int x) { if (x > 0) return 8.0; terminateInvocation; }");
  shader.header =
      "#extension GL_EXT_nonuniform_qualifier : require\n#extension GL_EXT_terminate_invocation : "
      "require\n"
      "layout(constant_id = 0) const int kHalf = 2;";
  shader.vertex_declarations =
      "layout(location = 1) out float list[kHalf * 2]; layout(location = 9) out float after;";
  shader.vertex_main = "for (int i = 0; i < 4; ++i) list[i] = float(10 + i); after = 50.0;";
  for (const AnyTarget target : std::vector<AnyTarget>{Glsl{150}, Glsl{300, true}, Hlsl{}, Msl{}}) {
    for (const std::string& verdict : verdicts(program_of(shader, target), target))
      CHECK(verdict == "");
  }
  replace_all(shader.declarations, "terminateInvocation", "discard");
  check_meaning(shader, {11, 13, 50, 8});
}

}  // namespace
}  // namespace halation::test
