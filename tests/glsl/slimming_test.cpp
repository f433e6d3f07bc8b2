// The fast path against glslang's own preprocessor and parser, given the whole source.
#include <random>

#include "core/os/os.hpp"
#include "glsl/front_end.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/spirv_tools.hpp"

namespace halation::test {
namespace {

// Returns the slimmed fragment stage, having checked that it compiles by itself, to the same
// module.
std::string check_same_as_whole(const Shader& shader) {
  INFO(shader.text());
  const Sandbox box;
  const auto slim = must(box.load({shader})).passes[0].program;
  REQUIRE(*slim ==
          *must(box.load({shader}, "", Spirv{}, {.whole_source = true})).passes[0].program);
  REQUIRE(validation_errors(slim->vertex.code) + validation_errors(slim->fragment.code) == "");

  Snapshot files(os::native_files());
  presets::ShaderReader reader(files);
  glsl::FrontEnd front_end;
  const glsl::PreparedShader prepared =
      must(front_end.prepare(*reader.read(box.path("0.slang")), true));
  REQUIRE(prepared.is_slimmed);
  must(front_end.compile(prepared, Stage::Fragment));
  return prepared.texts[1];
}

TEST_CASE("What main cannot reach is left out", "[glsl]") {
  const std::string text = check_same_as_whole(
      {.main = "FragColor = kept(1) * OutputSize;",
       .members = "float gone_member; vec4 OutputSize;",
       .declarations =
           "const float kGone = 2.0; float gone_global = pow(kGone, OutputSize.x), gone_too;\n"
           "float gone_function(); float kept_global = 3.0;\n"
           "vec4 kept(int x) { return vec4(kept_global); } float gone_function() { return "
           "gone_global; }"});
  CHECK_FALSE(contains(text, "one"));
  CHECK(contains(text, "kept_global"));
}

TEST_CASE("An initialiser with a side effect stays", "[glsl]") {
  for (const char* initializer : {"total++", "(total += 2.0)", "(total = 5.0)", "bump()",
                                  "modf(2.5, total)", "sin(1)", "total > 0.0 ? bump() : 0.0"}) {
    const std::string text = check_same_as_whole(
        {.main = "FragColor = vec4(total);",
         .declarations = fmt::format("float total = uv.x; float bump() {{ return ++total; }} float "
                                     "sin(int x) {{ return bump(); }} float idle = {};",
                                     initializer)});
    CHECK(contains(text, "idle"));
  }
}

TEST_CASE("Our preprocessor agrees with glslang's", "[glsl]") {
  for (const char* definitions :
       {"#define V 1.0\n#undef V\n#define V 2.0",
        "#define F(a, b) ((a) * (b))\n#define V F(F(1.0, 2.0), (3.0, 4.0))",
        "#define G(x) x + 1.0\n#define H G\n#define V H(2.0)",
        "#define CAT(a, b) a ## b\nconst float k12 = 3.0;\n#define V CAT(k, 12)",
        "#define NONE() 4.0\n#define V - -NONE()", "float V = 1.0;\n#define V V * 2.0",
        "#define V 1.\\\n5 // note \\\n continued", "#define V /* two\nlines */ 2.0",
        "#define N 3\n#if N * 2 == 6 && !defined(M) && (0x10 >> 2) - 010 < 0 && -7 % 4 == "
        "-3\n#define V 1.0\n#else\n#define V 2.0\n#endif",
        "#if 0\n#if bad ( syntax\n#else\n#error no\n#endif\n#elif defined "
        "_HAS_SENSOR_UNIFORMS\n#define V 1.0\n#else\n#error no\n#endif",
        "#if defined(GL_ES) || __VERSION__ < 450 || VULKAN != 100\n#define V 1.0\n#elif "
        "GL_EXT_control_flow_attributes\n#define V 2.0\n#endif",
        "#ifdef GL_FRAGMENT_SHADER\n#define V 1.0\n#else\n#define V 2.0\n#endif",
        "#extension GL_EXT_control_flow_attributes : require\n  #  define V 1e-1+1.\n#\n#pragma "
        "optimize(off)"}) {
    check_same_as_whole(
        {.main = "FragColor = vec4(V);", .header = definitions, .vertex_main = "uv *= V;"});
  }
}

TEST_CASE("A load forgives an error that main cannot reach, and a check does not", "[glsl]") {
  const Sandbox box;
  CHECK(box.load({{.declarations = "float unreached() { return nonsense; }"}}));
  CHECK(codes_of(box.check().diagnostics) == std::vector<std::string>{"glsl-error"});
}

TEST_CASE("Slimming keeps the meaning of random programs", "[glsl]") {
  std::mt19937 random(3);
  for (int round = 0; round < 40; ++round) {
    std::vector<std::string> terms{"uv.x", "OutputSize.y", "SourceSize.z", "0.5"};
    std::vector<std::string> variables{"first"};
    const auto any = [&](const std::vector<std::string>& from) {
      return from[random() % from.size()];
    };
    const auto expression = [&] {
      return fmt::format("max({}, {}) * {}", any(terms), any(terms), any(terms));
    };
    std::string declarations = "float first;\n";
    for (int i = 0; i < 12; ++i) {
      const std::string name = fmt::format("n{}", i);
      const auto kind = random() % 4;
      const std::string forms[] = {"float {0} = {1};\n", "#define {0} ({1})\n",
                                   "float {0}() {{ return {1}; }}\n",
                                   "float {0}() {{ {2} += 1.0; return {1}; }}\n"};
      declarations += fmt::format(fmt::runtime(forms[kind]), name, expression(), any(variables));
      terms.push_back(kind < 2 ? name : name + "()");
      if (kind == 0) variables.push_back(name);
    }
    check_same_as_whole({.main = fmt::format("FragColor = vec4({});", expression()),
                         .members = "vec4 SourceSize; float pad; vec4 OutputSize;",
                         .declarations = declarations});
  }
}

TEST_CASE("Baking removes the code that a parameter switches off", "[glsl]") {
  const Sandbox box;
  const Shader shader{
      .main = "FragColor = vec4(LEVEL); if (is_on(mode)) FragColor += texture(Source, uv);",
      .members = "float MODE; float LEVEL;",
      .declarations = "float mode = MODE * 2.0; bool is_on(float x) { return x > 1.0; }",
      .header = "#pragma parameter MODE \"\" 0 0 1\n#pragma parameter LEVEL \"\" 0 0 1"};
  const CompileOptions baking{.bake = true, .live_parameters = {"LEVEL"}};
  const Compiled off = must(box.load({shader}, "", Spirv{}, baking));
  CHECK(off.baked == std::vector{true, false});
  CHECK(off.passes[0].program->bindings().uniforms.value().members.back().name == "LEVEL");
  CHECK_FALSE(contains(disassemble(off.passes[0].program->fragment.code), "OpImageSample"));
  CHECK(validation_errors(off.passes[0].program->fragment.code).empty());
  CHECK(must(box.load({shader}, "MODE = 1", Spirv{}, baking)).passes[0].inputs.textures.size() ==
        1);
  CHECK(contains(
      refusal(box.load({shader}, "", Spirv{}, {.bake = true, .live_parameters = {"LEVL"}})).message,
      "did you mean 'LEVEL'"));
}

TEST_CASE("Slimmed code that needs GLSL 450 gives the program that whole code does", "[glsl]") {
  const Shader shader{
      .main = GENERATE(
          "FragColor = vec4(mix(ivec2(uv), ivec2(16777217), lessThan(uv, vec2(0.5))), 0, 0);",
          "FragColor = vec4(mix(uv.x > 0.5, uv.y > 0.5, uv.x > uv.y));",
          "FragColor = vec4(dFdxFine(uv), fwidthCoarse(uv));",
          "FragColor = vec4(gl_HelperInvocation);", "FragColor = vec4(__VERSION__);",
          "FragColor = vec4(max(int(uv.x), uint(uv.y)), abs(uint(uv.x)), 0, 0);")};
  const Sandbox box;
  CHECK(*must(box.load({shader})).passes[0].program ==
        *must(box.load({shader}, "", Spirv{}, {.whole_source = true})).passes[0].program);
}

}  // namespace
}  // namespace halation::test
