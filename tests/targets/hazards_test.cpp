// Constants that would change the picture if a driver saw them, and variables that nothing sets.
#include "tests/support/every_target.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

// The parameter is P, and `x` is -0.5. Red is R in 255ths.
Shader with_parameter(float value, const std::string& main, const std::string& declarations = {}) {
  return {.main = fmt::format("float x = gl_FragCoord.x - 1.0, R = 0.0;\n{}\n"
                              "FragColor = vec4(R / 255.0, 0, 0, 1);",
                              main),
          .members = "float P;",
          .declarations = "layout(location = 1) in float passed;\n" + declarations,
          .header = fmt::format("#pragma parameter P \"\" {} -100 100", value),
          .vertex_declarations = "layout(location = 1) out float passed;",
          .vertex_main = "passed = P;"};
}

Color draw(TestStage& stage, const Shader& shader, bool bake) {
  stage.set_output({1, 1});
  stage.chain = stage.make_chain({shader}, "", {.bake = bake});
  stage.draw(solid_image({1, 1}, {64, 64, 64, 255}));
  return pixel(stage.picture(), 0, 0);
}

std::string baked_code(const Shader& shader) {
  const Compiled baked = must(Sandbox().load({shader}, "", Glsl{330}, {.bake = true}));
  return baked.passes[0].program->fragment.code;
}

TEST_CASE("A baked loop with a float counter runs as often as its sums say", "[targets]") {
  TestStage stage(GENERATE(Host::Vulkan, Host::Gl));
  for (const float steps : {6.0F, 7.0F, 10.0F, 12.0F, 14.0F, 25.0F}) {
    int rounds = 0;
    for (float t = 0; t < 1; t += 1 / steps) ++rounds;
    for (const char* test : {"t < 1.0", "goes_on(t)"}) {
      const Shader shader = with_parameter(
          steps, fmt::format("for (float t = 0.0; {}; t += 1.0 / P) R += 1.0;", test),
          "bool goes_on(float t) { return t < 1.0; }");
      CHECK(draw(stage, shader, true)[0] == rounds);
    }
  }
}

TEST_CASE("A baked division by zero is infinite, wherever the zero comes from", "[targets]") {
  TestStage stage(GENERATE(Host::Vulkan, Host::Gl));
  for (const std::string divisor :
       {"P", "passed", "-x * P", "sin(P)", "length(vec2(P))", "twice(P)", "chosen()",
        "(uv.x + P) - (uv.x - P)", "float[](0.0, 1.0)[int(P)]", "clamp(x, 0.0, P)",
        "mix(0.0, P, x)", "float(int(x) * int(P))", "float(int(x) & int(P))",
        "float(int(P) << int(uv.x))", "float(int(x) % int(P + 1.0))",
        "float(min(uint(uv.x), uint(P)))", "float(clamp(int(x), 0, int(P)))",
        "1.0 - pow(P + 1.0, x)"}) {
    INFO(divisor);
    const Shader shader =
        with_parameter(0, fmt::format("R = clamp(-x / abs({}), 10.0, 90.0);", divisor),
                       "float twice(float a) { return a * 2.0; }\n"
                       "float chosen() { if (P > 0.5) return 1.0; return 0.0; }");
    CHECK(draw(stage, shader, true)[0] == 90);
  }
}

TEST_CASE("A baked division is infinite if a slider skips the code that sets its divisor",
          "[targets]") {
  const std::string declarations =
      "float global = 0.0; void set() { global = 1.0; }\n"
      "void set_if_on() { if (P > 0.5) set(); }\n"
      "void set_unless_off() { if (P < 0.5) return; set(); }\n"
      "void fill(inout float a) { if (P < 0.5) return; a = 1.0; }";
  TestStage stage(GENERATE(Host::Vulkan, Host::Gl));
  for (const std::string setting :
       {"for (int i = 0; i < 8; ++i) { if (i >= int(P)) break; d += 1.0; }",
        "for (int i = 0; i < 8; ++i) { if (P < 0.5) continue; d += 1.0; }",
        "switch (int(x)) { default: if (P < 0.5) break; d = 1.0; }", "fill(d);",
        "set_if_on(); d = global;", "set_unless_off(); d = global;", "modf(P, d);"}) {
    INFO(setting);
    const Shader shader = with_parameter(
        0, fmt::format("float d = 0.0; {} R = clamp(-x / d, 10.0, 90.0);", setting), declarations);
    CHECK(draw(stage, shader, true)[0] == 90);
  }
}

TEST_CASE("A zero is kept from the driver in code that is too much work to follow", "[targets]") {
  std::string functions = "float f0(float a) { return a > uv.x ? a * 0.5 : a; }\n";
  std::string loops;
  for (int i = 1; i <= 12; ++i) {
    functions += fmt::format("float f{0}(float a) {{ return f{1}(f{1}(a)); }}\n", i, i - 1);
    loops += fmt::format("for (int i{0} = 0; i{0} < int(uv.x); ++i{0}) ", i);
  }
  for (const std::string& work : {std::string("R = f12(x);"), loops + "R += x;"}) {
    const Shader shader = with_parameter(
        0, "float d = P; " + work + " R += quotient(x, d); if (P > 0.0) R += atan(x);",
        functions + "float quotient(float a, float b) { return a / b; }");
    const std::string code = baked_code(shader);
    CHECK(contains(code, "hal_uniforms.P_"));
    CHECK_FALSE(contains(code, "atan"));
  }
}

TEST_CASE("What GLSL leaves undefined draws the same baked and unbaked", "[targets]") {
  TestStage stage(GENERATE(Host::Vulkan, Host::Gl));
  using Case = std::pair<float, std::string>;
  for (const auto& [value, expression] :
       std::vector<Case>{{0, "smoothstep(0.0, P, -x)"},
                         {0, "smoothstep(x - P, x + P, 0.25)"},
                         {0, "mix(0.5, sqrt(x), P)"},
                         {1, "mix(log(x), 0.5, P)"},
                         {0, "0.5 + P * pow(texture(Source, uv).r - 0.5, 1.5)"},
                         {0, "max(sqrt(x), P) + 0.5"},
                         {0, "mod(x, P) + 0.5"},
                         {0, "inverse(mat2(P, P, P, 1.0))[0].x"},
                         {0, "float(7 / int(P) & 127) / 255.0"},
                         {5, "float[](0.2, 0.4, 0.6)[int(P)] + 0.1"},
                         {1, "pow(x, P) + 1.0"},
                         {2, "pow(x, P)"},
                         {-1, "sqrt(P) * 0.0 + asin(P * 2.0)"}}) {
    INFO(expression);
    const Shader shader = with_parameter(value, fmt::format("R = 255.0 * ({});", expression));
    CHECK(draw(stage, shader, true) == draw(stage, shader, false));
  }
}

TEST_CASE("A factor of zero hides no NaN that a filter gets from its coordinates", "[targets]") {
  const Shader shader = with_parameter(0, "R = 100.0 + P * texture(Source, fract(uv / P)).r;");
  CHECK(contains(baked_code(shader), "P_ * texture("));
}

TEST_CASE("Only the use that is a hazard stays a uniform", "[targets]") {
  const std::string code = baked_code(
      with_parameter(0, "R = x / P + P * texture(Source, uv).r; if (P > 0.0) R += atan(x);"));
  CHECK(contains(code, "/ hal_uniforms.P_"));
  CHECK(contains(code, "0.0 * texture("));
  CHECK_FALSE(contains(code, "atan"));
}

TEST_CASE("Loops and weights that round no differently are baked", "[targets]") {
  for (const char* main :
       {"for (float t = -P; t <= P; t += 0.5) R += t * x;",
        "float sum = 0.0; for (int i = 0; i < 9; ++i) { float w = exp(-float(i) / P); sum += w; "
        "R += w * x; } R /= sum;",
        "R = pow(texture(Source, uv).r, P + 0.2) * passed;"}) {
    INFO(main);
    CHECK_FALSE(contains(baked_code(with_parameter(3, main)), "P_"));
  }
}

TEST_CASE("Weights that add up to one are not taken for a divisor of zero", "[targets]") {
  const auto keeps_factor = [](std::string_view divisor) {
    const std::string main = fmt::format(
        "float at = texture(Source, uv).r * 256.0, part = at - (floor(at - 0.5) + 0.5);"
        "float w = part * part * (3.0 - 2.0 * part); R = P / ({});",
        divisor);
    return contains(baked_code(with_parameter(0, main)), "P_");
  };
  CHECK_FALSE(keeps_factor("(1.0 - w) + w"));
  CHECK_FALSE(keeps_factor("part + 0.25"));
  CHECK(keeps_factor("(1.0 - w) - w"));
  CHECK(keeps_factor("part - 0.25"));
}

TEST_CASE("A variable that nothing has set is zero", "[targets]") {
  const std::string declarations =
      "float total; void add(float a) { total += a; }\n"
      "void half_set(out vec2 pair) { pair.x = 3.0; }\n"
      "float unfinished() { if (P > 5.0) return 100.0; }\n"
      "struct Pair { float a; bool b[2]; mat2 m; };";
  using Case = std::pair<int, std::string>;
  const std::vector<Case> cases{
      {135,
       "vec3 sum; for (int i = 0; i < int(P); ++i) sum += texture(Source, uv).rgb;"
       "R = sum.g * 255.0 + 7.0;"},
      {7, "float a; if (P > 5.0) a = 100.0; R = a + 7.0;"},
      {7, "R = unfinished() + 7.0;"},
      {9, "add(P); add(7.0); R = total;"},
      {10, "vec2 pair; half_set(pair); R = pair.x + pair.y + 7.0;"},
      {7, "float a[3][2]; a[0][0] = 50.0; R = a[int(P)][1] + 7.0;"},
      {7, "Pair p; p.a = 7.0; R = p.b[1] ? 1.0 : p.a + p.m[1].x;"},
      {7, "FragColor.r += 7.0; R = FragColor.r;"}};
  TestStage stage(GENERATE(Host::Vulkan, Host::Gl, Host::Gles));
  for (const auto& [red, main] : cases) {
    INFO(main);
    const Shader shader = with_parameter(2, main, declarations);
    if (stage.host() == Host::Vulkan) check_everywhere(shader);
    CHECK(draw(stage, shader, false)[0] == red);
    CHECK(draw(stage, shader, true)[0] == red);
  }
}

TEST_CASE("A variable that every path sets is not zeroed first", "[targets]") {
  const Shader shader{.main =
                          "float a; if (uv.x > 0.5) a = uv.y; else a = uv.x; FragColor = vec4(a);"};
  CHECK_FALSE(contains(program_of(shader, Glsl{330}).fragment.code, "0.0"));
}

}  // namespace
}  // namespace halation::test
