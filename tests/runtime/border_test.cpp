// The border is transparent black. ES 3.0 has none, so there a program's variant supplies it.
#include "halation/player.hpp"
#include "tests/support/plan_host.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

// Returns the colour that a second pass computes from a first one of 4x4 pixels, all 200.
Color sampled(TestStage& stage, std::string_view color, std::string_view keys,
              const std::string& declarations = "", const std::string& first_header = "") {
  const Shader first{.main = "FragColor = vec4(200.0 / 255.0);", .header = first_header};
  const Shader second{.main = fmt::format("FragColor = {};", color), .declarations = declarations};
  return pixel(stage.render({first, second}, keys, gradient({4, 4})), 1, 1);
}

Color grey(int level) { return {level, level, level, level}; }

TEST_CASE("A sample fades by the share of it that lies on the border", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const char* linear = "filter_linear1 = true";
  CHECK(is_near(sampled(stage, "texture(Source, vec2(0.0625, 0.5))", linear), grey(150)));
  CHECK(is_near(sampled(stage, "texture(Source, vec2(1.0, -0.0625))", linear), grey(25)));
  CHECK(sampled(stage, "texture(Source, vec2(0.5, 1.2))", linear) == grey(0));
  CHECK(sampled(stage, "texture(Source, vec2(0.01, 0.99))", "") == grey(200));
  CHECK(sampled(stage, "texture(Source, vec2(-0.01, 0.5))", "") == grey(0));
}

TEST_CASE("Every way to sample meets the border", "[pixels]") {
  TestStage stage(EVERY_HOST);
  // Each lands on the left edge, where half of a linear sample is border.
  for (const char* call :
       {"texture(Source, vec2(0, uv.y), 1.0)", "textureLod(Source, vec2(0, uv.y), 0.0)",
        "textureProj(Source, vec3(2, 1, 2))", "textureProj(Source, vec4(2, 1, 9, 2))",
        "textureGrad(Source, vec2(0, uv.y), vec2(0.01), vec2(0.01))",
        "textureOffset(Source, vec2(0.5), ivec2(-2, 0))",
        "textureLodOffset(Source, vec2(0.25, textureOffset(Source, uv, ivec2(1)).r), 0.0, "
        "ivec2(-1, 0))"}) {
    INFO(call);
    CHECK(is_near(sampled(stage, call, "filter_linear1 = true"), grey(100)));
  }
}

TEST_CASE("A sampler keeps its own wrap mode through functions", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const std::string functions = R"(
      layout(binding = 2) uniform sampler2D Original;
      vec4 tap(sampler2D from, vec2 at) { return texture(from, at); }
      vec4 both(sampler2D from, sampler2D other) {
        return vec4(tap(from, vec2(1.375)).r, tap(other, vec2(1.375)).r, texelFetch(from, ivec2(0), 0).r,
                    float(textureSize(other, 0).x) / 255.0);
      }
      vec4 same(vec4 from) { return max(from, from); })";
  CHECK(sampled(stage, "same(both(Source, Original))", "wrap_mode0 = repeat", functions) ==
        Color{0, 30, 200, 4});
}

TEST_CASE("A smaller level has a wider border", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const char* keys = "filter_linear1 = true\nmipmap_input1 = true";
  CHECK(is_near(sampled(stage, "textureLod(Source, vec2(0.125, 0.5), 1.0)", keys), grey(150)));
  CHECK(is_near(sampled(stage, "textureLod(Source, vec2(0.125, 0.5), 9.0)", keys), grey(125)));
  // Two texels to a pixel choose level 1. The pixel's own uv is 0.375.
  CHECK(is_near(sampled(stage, "texture(Source, uv * 2.0 - vec2(0.625, 0.25))", keys), grey(150)));
}

TEST_CASE("The border of a format without alpha is opaque", "[chains]") {
  TestStage stage(GENERATE(Host::Gles, Host::SmallGles));
  CHECK(sampled(stage, "texture(Source, vec2(2))", "", "", "#pragma format R8_UNORM") ==
        Color{0, 0, 0, 255});
}

TEST_CASE("A gather meets the border", "[pixels]") {
  TestStage stage(EVERY_HOST);
  CHECK(sampled(stage, "textureGather(Source, vec2(0, 0.5))", "") == Color{0, 200, 200, 0});
  CHECK(sampled(stage, "textureGatherOffset(Source, vec2(0.5, 0.75), ivec2(0, 1), 3)", "") ==
        Color{0, 0, 200, 200});
}

TEST_CASE("A custom host without border clamp gets the border, baked too", "[chains]") {
  TestStage stage(Host::Gl);
  const Shader shader{.main = "FragColor = texture(Source, vec2(AT, 0.125)) * vec4(2, 2, 1, 0.8);",
                      .members = "float AT;",
                      .header = "#pragma parameter AT \"\" 0.0625 0 1"};
  const bool bakes = GENERATE(false, true);
  ChainOptions options = stage.chain_options;
  options.auto_bake = bakes;
  halation_device_traits traits = PlanHost::gl_traits();
  traits.no_border_clamp = true;
  PlanHost host(stage.gpu->handles().gl, stage.write_preset({shader}, "filter_linear0 = true"),
                options, traits);
  must(stage.gpu->set_input(gradient({4, 4})));
  for (int i = 0; i < 30; ++i) {
    must(stage.gpu->submit([&](const headless::Targets& targets) {
      host.draw({.input_size = {4, 4}, .output_size = {4, 4}, .frame_time_delta = 100'000},
                targets.gl);
      return Result<>();
    }));
    host.prepare_all();
    // A quarter of the sample is outside the texture, whose first texel is (10, 10, 0, 255).
    CHECK(is_near(pixel(stage.picture(), 0, 0), {15, 15, 0, 153}));
  }
  if (bakes) CHECK(host.is_fully_baked());
}

TEST_CASE("WGSL's border lies over a mirror only where a clamp would read the same", "[runtime]") {
  const auto wrap_with = [](const char* keys, AnyTarget target = Wgsl{}) {
    const Sandbox box;
    Chain chain =
        must(Chain::create(uncached_context(), share(must(box.load({{}, {}}, keys, target))),
                           DeviceTraits{.no_border_clamp = true}));
    const FramePlan* plan = must(chain.plan({.input_size = {2, 2}, .output_size = {4, 4}}));
    return plan->inputs.back().sampler.wrap;
  };
  CHECK(wrap_with("filter_linear1 = true") == Wrap::MirroredRepeat);
  CHECK(wrap_with("filter_linear1 = true\nmipmap_input1 = true") == Wrap::ClampToEdge);
  CHECK(wrap_with("filter_linear1 = true", Glsl{300, true}) == Wrap::ClampToEdge);
}

TEST_CASE("A player compiles the border for a device that lacks one", "[player]") {
  const Sandbox box;
  Player player(box.cached_context(), {.no_reload = true});
  const auto emulates_border = [&](bool no_border_clamp) {
    must(player.attach(DeviceTraits{.no_border_clamp = no_border_clamp}, Glsl{330}));
    must(player.wait());
    const FramePlan* plan = must(player.plan({.input_size = {2, 2}, .output_size = {4, 4}}));
    CHECK((plan->inputs.at(0).sampler.wrap == Wrap::ClampToEdge) == no_border_clamp);
    return contains(plan->programs.at(0).program->fragment.code, "hal_border");
  };
  player.load(box.write("a.slang", Shader{.main = "FragColor = texture(Source, 2.0 * uv);"}));
  CHECK(emulates_border(true));
  player.detach();
  CHECK_FALSE(emulates_border(false));
}

}  // namespace
}  // namespace halation::test
