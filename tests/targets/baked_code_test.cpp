// What baking leaves of a shader.
#include "tests/support/every_target.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

// The parameter is N. Red is R in 255ths.
Shader with_parameter(int value, const std::string& main, const std::string& declarations = {}) {
  return {.main = fmt::format("float R = 0.0;\n{}\nFragColor = vec4(R / 255.0, 0, 0, 1);", main),
          .members = "float N;",
          .declarations = declarations,
          .header = fmt::format("#pragma parameter N \"\" {} -100 100", value)};
}

AnyProgram baked(const Shader& shader, AnyTarget target = Glsl{330}) {
  return *must(Sandbox().load({shader}, "", target, {.bake = true})).passes[0].program;
}

// Checks that every judge takes the baked code, and that it draws this red in the given column.
void check_baked(const Shader& shader, std::uint32_t column, int red,
                 const std::vector<Host>& hosts = {Host::Vulkan, Host::Gl, Host::Hlsl}) {
  for (const AnyTarget target :
       std::vector<AnyTarget>{Spirv{}, Glsl{330}, Glsl{300, true}, Hlsl{}, Msl{}}) {
    INFO(to_string(target));
    for (const std::string& verdict : verdicts(baked(shader, target), target)) CHECK(verdict == "");
  }
  for (const Host host : hosts) {
    TestStage stage(host);
    stage.set_output({64, 1});
    stage.chain = stage.make_chain({shader}, "", {.bake = true});
    stage.draw(gradient({1, 1}));
    CHECK(pixel(stage.picture(), column, 0)[0] == red);
  }
}

TEST_CASE("A constant reaches its branch through a global, an argument and a result", "[targets]") {
  const auto shader = [](int value) {
    return with_parameter(value, "set_up(); R = is_on(mode) ? rare(uv.x) : 7.0;",
                          "int mode; void set_up() { mode = int(N) + 1; }\n"
                          "bool is_on(int m) { if (m > 1) return true; return false; }\n"
                          "float rare(float x) { return 9.0 + floor(atan(x)); }");
  };
  CHECK_FALSE(contains(baked(shader(0)).fragment.code, "atan"));
  CHECK(contains(baked(shader(1)).fragment.code, "atan"));
  check_baked(shader(0), 0, 7);
  check_baked(shader(1), 0, 9);
}

TEST_CASE("A value that differs between calls or rounds of a loop is not taken for a constant",
          "[targets]") {
  check_baked(
      with_parameter(
          3,
          "float sum = N; for (int i = 0; i < 4; ++i) { if (sum < 5.0) R += 1.0; sum += 1.0; }\n"
          "R += pick(N) + pick(N + 1.0);",
          "float pick(float n) { if (n == 3.0) return 10.0; return 100.0; }"),
      0, 112);
}

TEST_CASE("A texture that only dead code samples is no longer bound", "[targets]") {
  const std::string main = "if (N > 0.0) R = texture(Source, uv).r;";
  CHECK(baked(with_parameter(0, main)).fragment.bindings.textures.empty());
  CHECK(baked(with_parameter(1, main)).fragment.bindings.textures.size() == 1);
}

TEST_CASE("Baking keeps a switch whose default falls through", "[targets]") {
  check_baked(
      with_parameter(1,
                     "R = N; float b = 20.0; switch (int(gl_FragCoord.x)) {\n"
                     "default: b += 1.0; case 2: if (uv.y > 0.25) { R = b; break; } R = 30.0; }"),
      5, 21);
}

TEST_CASE("A baked index may be out of range where the code never runs", "[targets]") {
  check_baked(with_parameter(0,
                             "float a[3] = float[](1.0, 2.0, uv.x); R = 4.0;\n"
                             "for (int i = 0; i < int(uv.x); i++) R += a[int(N) - 1];"),
              0, 4);
}

TEST_CASE("Baking leaves a division as a division", "[targets]") {
  const Shader shader = with_parameter(41, "R = floor(floor(gl_FragCoord.x) / N) * 100.0;");
  CHECK(contains(baked(shader).fragment.code, "/ 41.0"));
  CHECK(contains(baked(shader, Hlsl{}).fragment.code, "/ 41.0"));
  // The HLSL host's own compiler multiplies by the reciprocal.
  check_baked(shader, 41, 100, {Host::Vulkan, Host::Gl, Host::Gles});
}

TEST_CASE("Baking does not multiply the code of nested calls", "[targets]") {
  std::string functions =
      "float f0(float x) { for (int i = 0; i < 2; i++) { if (x > N) return x; if (x < uv.y) x *= "
      "2.0; } return x + 1.0; }\n";
  for (int i = 1; i <= 10; ++i)
    functions += fmt::format("float f{0}(float x) {{ return f{1}(f{1}(x)); }}\n", i, i - 1);
  const Shader shader = with_parameter(3, "R = f10(uv.x);", functions);
  CHECK(baked(shader, Spirv{}).fragment.code.size() <=
        program_of(shader, Spirv{}).fragment.code.size());
}

TEST_CASE("A pass that baking switches off still writes its output", "[targets]") {
  Shader shader = with_parameter(0, "if (N == 0.0) return;");
  CHECK(contains(baked(shader, Glsl{300, true}).fragment.code, " = vec4(0.0)"));
}

TEST_CASE("Only a pass whose every path writes an alpha of 1 is opaque", "[targets]") {
  const auto is_opaque = [](const std::string& main) {
    return must(Sandbox().load({{.main = main}})).passes[0].is_opaque;
  };
  CHECK(is_opaque("FragColor = vec4(texture(Source, uv).rgb, 1);"));
  CHECK(is_opaque("FragColor = vec4(1); if (uv.x > 0.5) FragColor = vec4(FragColor.rg, uv.y, 1);"));
  for (const char* main :
       {"FragColor = texture(Source, uv);", "FragColor = vec4(1, 1, 1, uv.x);", "",
        "if (uv.x > 0.5) FragColor = vec4(1);", "FragColor = vec4(1); FragColor.a = uv.x;",
        "FragColor = vec4(uv, 0, 1); FragColor *= uv.x;", "FragColor = vec4(uv, 1, 0.999);"}) {
    INFO(main);
    CHECK_FALSE(is_opaque(main));
  }
}

TEST_CASE("Only a pass that draws Source unchanged is a plain copy", "[targets]") {
  const auto is_copy = [](const Shader& shader) {
    return must(Sandbox().load({shader}, "", Spirv{}, {.bake = true})).passes[0].is_plain_copy;
  };
  CHECK(is_copy({}));
  CHECK(is_copy({.main = "vec4 color = texture(Source, uv); FragColor = color;"}));
  CHECK(is_copy({.main = "FragColor = texture(Source, uv); if (N > 0.0) FragColor *= 0.5;",
                 .members = "float N;",
                 .header = "#pragma parameter N \"\" 0 0 1"}));
  for (const char* main :
       {"FragColor = vec4(texture(Source, uv).rgb, 1);", "FragColor = texture(Source, uv.yx);",
        "FragColor = texture(Source, uv * 1.0001);", "FragColor = texture(Source, uv, 1.0);",
        "FragColor = texture(Source, uv); FragColor.a = 1.0;",
        "FragColor = texture(Source, uv); FragColor = vec4(1);",
        "FragColor = texture(Source, uv); if (uv.x > 0.5) discard;"}) {
    INFO(main);
    CHECK_FALSE(is_copy({.main = main}));
  }
  CHECK_FALSE(is_copy({.main = "FragColor = texture(Original, uv);",
                       .declarations = "layout(binding = 2) uniform sampler2D Original;"}));
  for (const char* more : {"uv = Position.xy;", "uv.y = 1.0 - uv.y;", "gl_Position = Position;",
                           "gl_Position.x *= 0.5;"}) {
    INFO(more);
    CHECK_FALSE(is_copy({.vertex_main = more}));
  }
}

}  // namespace
}  // namespace halation::test
