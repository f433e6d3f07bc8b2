// A new target or a new baked value starts from the cached linked code.
#include <filesystem>

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

// Pass N reads the parameter PN, and the last two also read SHARED.
struct FourPasses : Sandbox {
  FourPasses() {
    std::string pragmas = "#pragma parameter SHARED \"\" 1 0 9\n";
    std::vector<Shader> passes;
    for (int i = 0; i < 4; ++i) {
      pragmas += fmt::format("#pragma parameter P{} \"\" 1 0 9\n", i);
      passes.push_back(
          {.main = fmt::format("FragColor = vec4(P{}{});", i, i < 2 ? "" : " + SHARED"),
           .members = "float P0, P1, P2, P3, SHARED;",
           .header = "#include \"parameters.inc\""});
    }
    write("parameters.inc", pragmas);
    write_preset(passes);
  }

  Preset open_cached() const { return must(cached_context().open(path("p.slangp"))); }

  // Compiles in a new context, as a new process would. Returns the counts of shaders that were
  // built and of those that glslang parsed.
  std::pair<int, int> compile(const Preset& preset, AnyTarget target,
                              const CompileOptions& options) {
    const Context context = cached_context();
    result = must(context.compile(preset, target, options));
    const Statistics counts = context.statistics();
    return {counts.shaders_compiled, counts.shaders_parsed};
  }

  void check_equals(const Compiled& expected) const {
    for (std::size_t i = 0; i < 4; ++i)
      CHECK(*result.passes[i].program == *expected.passes[i].program);
  }

  Compiled result;
};

TEST_CASE("A changed baked value rebuilds only the passes that read it, without glslang",
          "[cache]") {
  FourPasses box;
  const CompileOptions bake{.bake = true};
  Preset preset = box.open_cached();
  CHECK(box.compile(preset, Glsl{}, bake) == std::pair{4, 4});
  CHECK(box.compile(preset, Glsl{}, bake) == std::pair{0, 0});
  must(preset.set_parameter("P1", 2.5F));
  CHECK(box.compile(preset, Glsl{}, bake) == std::pair{1, 0});
  CHECK(contains(box.result.passes[1].program->fragment.code, "2.5"));
  must(preset.set_parameter("SHARED", 3));
  CHECK(box.compile(preset, Glsl{}, bake) == std::pair{2, 0});
  CHECK(box.compile(preset, Glsl{}, {.bake = true, .live_parameters = {"P3"}}) == std::pair{1, 0});
  CHECK(box.compile(preset, Glsl{}, bake) == std::pair{0, 0});
  box.check_equals(must(uncached_context().compile(preset, AnyTarget(Glsl{}), bake)));
}

TEST_CASE("A second target, or a first bake, needs neither glslang nor the files", "[cache]") {
  FourPasses box;
  const AnyTarget target =
      GENERATE(AnyTarget(Glsl{300, true}), AnyTarget(Hlsl{}), AnyTarget(Msl{}));
  const CompileOptions options{.bake = GENERATE(false, true)};
  const Compiled expected =
      must(uncached_context().load(box.path("p.slangp"), target, {}, options));
  box.compile(box.open_cached(), Spirv{}, {});
  const Preset preset = box.open_cached();
  for (const char* name : {"0.slang", "1.slang", "2.slang", "3.slang", "parameters.inc"})
    REQUIRE(std::filesystem::remove(box.path(name)));
  CHECK(box.compile(preset, target, options) == std::pair{4, 0});
  box.check_equals(expected);
}

TEST_CASE("A target's error has its line when the shader comes from linked code", "[cache]") {
  const Sandbox box;
  const std::string path =
      box.write_preset({{.main = "FragColor = vec4(interpolateAtCentroid(uv), 0, 1);"}});
  must(box.cached_context().load(path, Spirv{}));
  const Diagnostic error = refusal(box.cached_context().load(path, Glsl{300, true}));
  CHECK(error.location.file == box.path("0.slang"));
  CHECK(error.location.line == 15);
}

}  // namespace
}  // namespace halation::test
