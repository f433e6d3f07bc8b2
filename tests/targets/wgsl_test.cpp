// What is particular to WGSL. scripts/test-rust runs the tests with the tag [wgsl].
#include "tests/support/every_target.hpp"
#include "tests/support/stage.hpp"
#include "tests/support/wgpu_host.hpp"

namespace halation::test {
namespace {

TEST_CASE("WGSL keeps the author's names, and has a group for each kind of binding", "[targets]") {
  const AnyProgram program =
      program_of({.main = "float f32 = GAIN * 2.0; FragColor = texture(Source, uv) * f32;",
                  .members = "float GAIN;",
                  .header = "#pragma parameter GAIN \"Gain\" 1 0 2"},
                 Wgsl{});
  const TextureBinding& texture = program.fragment.bindings.textures.at(0);
  for (const std::string& line :
       {fmt::format("@group(1) @binding({}) var Source: texture_2d<f32>;", texture.slot),
        fmt::format("@group(2) @binding({}) var SourceSampler: sampler;", texture.sampler_slot),
        std::string(".GAIN_ * 2f;"), std::string("var f32_: f32;")}) {
    INFO(program.fragment.code << line);
    CHECK(contains(program.fragment.code, line));
  }
}

TEST_CASE("WGSL draws the border unless the preset has another wrap mode", "[targets]") {
  const auto code_with = [](const char* keys) {
    return must(Sandbox().load({{}}, keys, Wgsl{})).passes[0].program->fragment.code;
  };
  CHECK(contains(code_with(""), "hal_border"));
  CHECK_FALSE(contains(code_with("wrap_mode0 = repeat"), "hal_border"));
}

TEST_CASE("What WGSL lacks is an error that names it", "[targets]") {
  const auto error_for = [](const std::string& main) {
    return refusal(Sandbox().load({{.main = main}}, "", Wgsl{}));
  };
  const Diagnostic lod = error_for("FragColor.xy = textureQueryLod(Source, uv);");
  CHECK(contains(lod.message, "for wgsl: the language lacks textureQueryLod"));
  CHECK(lod.location.line > 0);
  std::string nested = "FragColor = vec4(1);";
  for (int i = 0; i < 70; ++i) nested = fmt::format("if (uv.x > {}.0) {{ {} }}\n", i, nested);
  CHECK(contains(error_for(nested).message, "nested so deeply"));
}

TEST_CASE("WGSL takes constants that it would refuse to evaluate", "[wgsl]") {
  const char* const value = GENERATE(
      "vec4(int(uv.x) / zero, int(uv.x) % zero, uv.x / float(zero), 1.0 / float(zero))",
      "vec4(int(uv.x) << (zero + 40), sqrt(float(zero - 1)), 0, 1)",
      "vec4(clamp(uv.x, 1.0, 0.0), smoothstep(1.0, 1.0, uv.x), ldexp(uv.x, 200), "
      "bitfieldExtract(int(uv.x), 30, 9))",
      "vec4(uv.x + 1.0 / 0.0, uv.x + 3.4028235e38, vec2(1, 2)[zero + 5], int(uv.x) + (1 << 31))");
  const Sandbox box;
  for (const bool bake : {false, true}) {
    const Shader shader{.main = fmt::format("int zero = int(ZERO); FragColor = {};", value),
                        .members = "float ZERO;",
                        .header = "#pragma parameter ZERO \"\" 0 0 1"};
    const Compiled compiled = must(box.cached_context().load(
        box.write_preset({shader}), AnyTarget(Wgsl{}), {}, {.bake = bake}));
    INFO(compiled.passes[0].program->fragment.code);
    CHECK(WgpuHost::takes(compiled.passes[0].program->fragment.code));
  }
}

TEST_CASE("A depth that a shader writes changes nothing on Metal or WebGPU", "[chosen-programs]") {
  const Shader shader{.main = "gl_FragDepth = uv.x; FragColor = texture(Source, uv);"};
  CHECK(TestStage(chosen_or({}).at(0)).render({shader}, "", gradient({4, 4})) == gradient({4, 4}));
}

TEST_CASE("Functions that WGSL lacks give what GLSL defines", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Shader shader{.main = R"(
      float one = floor(uv.x) + 1.0;
      mat4 whole = mat4(2, 1, 0, 3, 0, 1, 4, 1, 5, 0, 1, 2, 1, 2, 0, 1) * one;
      vec4 probe = vec4(1, 2, 3, 4);
      vec4 back = inverse(whole) * (whole * probe);
      back.xyz = inverse(mat3(whole)) * (mat3(whole) * back.xyz);
      back.xy = inverse(mat2(whole)) * (mat2(whole) * back.xy);
      float units;
      float rest = modf(2.5 * one, units);
      FragColor = (back * 10.0 + vec4(mod(-one, 3.0), rest * 2.0 + units, reflect(one, -one) + 5.0, outerProduct(probe.xy, probe.zw * one)[1].y)) / 255.0;)"};
  CHECK(pixel(stage.render({shader}, "", gradient({4, 4})), 1, 1) == Color{12, 23, 34, 48});
}

}  // namespace
}  // namespace halation::test
