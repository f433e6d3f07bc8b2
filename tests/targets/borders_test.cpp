// The emulated border on every target, beside the border of a device that has one.
#include "tests/support/borders.hpp"

#include "tests/support/every_target.hpp"
#include "tests/support/rewriting.hpp"

namespace halation::test {
namespace {

struct BorderCase {
  const char* color;  // It may use `at`, which runs from well outside the texture to beyond it.
  const char* keys = "";
  const char* first_header = "#pragma name First";
};

// The first pass is 200 throughout if it has mipmaps, where the emulation is otherwise not exact.
std::vector<Shader> passes_of(const BorderCase& each) {
  const bool has_integers = contains(each.first_header, "UINT");
  const std::string first = contains(each.keys, "mipmap") ? "vec4(200.0 / 255.0)"
                            : has_integers                ? "uvec4(255.0 * texture(Source, uv))"
                                                          : "texture(Source, uv)";
  return {{.main = fmt::format("FragColor = {};", first),
           .header = each.first_header,
           .output_type = has_integers ? "uvec4" : "vec4"},
          {.main = fmt::format("vec2 at = uv * 2.0 - 0.484375; FragColor = {};", each.color),
           .declarations = fmt::format(R"(
               layout(binding = 2) uniform {}sampler2D First;
               layout(binding = 3) uniform sampler2D Original;
               vec4 tap(sampler2D from, vec2 at) {{ return texture(from, at); }}
               vec4 relay(sampler2D from, vec2 at) {{ return tap(from, at); }})",
                                       has_integers ? "u" : "")}};
}

const BorderCase kBorderCases[] = {
    {"texture(First, at)"},
    {"texture(First, at)", "filter_linear1 = true"},
    {"textureProjOffset(First, vec4(at * 2.0, 9, 2), ivec2(1, -1))", "filter_linear1 = true"},
    {"textureGradOffset(First, at, vec2(0), vec2(0), ivec2(-1, 0))"},
    {"textureGather(First, at, 1)", "filter_linear1 = true"},
    {"textureGatherOffset(First, at, ivec2(1, 0), 3)"},
    {"texelFetch(First, ivec2(uv * 4.0), 0)"},
    {"vec4(texture(First, at)) / 255.0", "", "#pragma name First\n#pragma format R8G8B8A8_UINT"},
    {"vec4(textureGather(First, at)) / 255.0", "",
     "#pragma name First\n#pragma format R8G8B8A8_UINT"},
    {"vec4(relay(First, at).rg, relay(Original, at).rg)", "wrap_mode0 = repeat"},
    {"vec4(relay(First, at).rg, tap(Original, at).rg)", "filter_linear0 = true"},
    {"textureLod(First, at, 1.0)", "filter_linear1 = true\nmipmap_input1 = true"},
    {"texture(First, at * 4.0 - 1.5)", "filter_linear1 = true\nmipmap_input1 = true"},
    {"texture(First, at, 2.0)", "filter_linear1 = true\nmipmap_input1 = true"},
    {"textureGrad(First, at, vec2(0.5, 0), vec2(0))",
     "filter_linear1 = true\nmipmap_input1 = true"},
};

// Filters round their weights to 8 bits.
bool is_within_rounding(const Image& ours, const Image& theirs) {
  return std::ranges::equal(ours.pixels, theirs.pixels,
                            [](int a, int b) { return std::abs(a - b) <= 2; });
}

TEST_CASE("The emulated border equals a device's own, on each target", "[targets]") {
  const auto [host, target] = GENERATE(table<Host, AnyTarget>({{Host::Vulkan, Spirv{}},
                                                               {Host::Gl, Glsl{330}},
                                                               {Host::Gles, Glsl{300, true}},
                                                               {Host::Gles, Glsl{310, true}},
                                                               {Host::Hlsl, Hlsl{}}}));
  TestStage reference(Host::Vulkan);
  TestStage stage(host);
  for (TestStage* each : {&reference, &stage}) each->set_output({16, 16});
  for (const BorderCase& each : kBorderCases) {
    INFO(to_string(target) << ": " << each.color << "\n" << each.keys);
    const Image expected = reference.render(passes_of(each), each.keys, gradient({4, 4}));
    const Compiled plain = must(stage.load(passes_of(each), each.keys, target));
    CHECK(is_within_rounding(
        draw_clamped_to_edge(stage, without_border_clamp(uncached_context(), plain)), expected));
  }
}

TEST_CASE("Real compilers take the emulated border", "[targets]") {
  const AnyTarget target = GENERATE(as<AnyTarget>(), Spirv{}, Glsl{150}, Hlsl{}, Msl{});
  const BorderCase all{
      "relay(First, at) + tap(Original, at) + textureGather(First, at) + textureGatherOffsets("
      "Original, at, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)))",
      "filter_linear1 = true\nmipmap_input1 = true"};
  const Compiled compiled = without_border_clamp(
      uncached_context(), must(Sandbox().load(passes_of(all), all.keys, target)));
  CHECK(contains(compiled.passes[1].program->fragment.code, "hal_border"));
  for (const std::string& verdict : verdicts(*compiled.passes[1].program, target))
    CHECK(verdict == "");
}

TEST_CASE("Alone: emulate_borders", "[targets]") {
  using targets::SamplerState;
  // A quarter of this sample is outside the texture, whose first texel is (10, 10, 0, 255).
  const auto faded = [](targets::Borders borders) {
    return draw_rewritten(
               {seeing(
                   "seen = 255.0 * texture(Source, vec2(0.0625, 0.125)) * vec4(2, 2, 1, 0.8);")},
               [&](spirv::Editor& module) { targets::rewrites::emulate_borders(module, borders); },
               "wrap_mode0 = clamp_to_edge")
        .color;
  };
  CHECK(faded({{1, {.is_linear = true}}}) == Color{15, 15, 0, 153});
  CHECK(faded({{1, {.is_linear = true, .has_alpha = false}}}) == Color{15, 15, 0, 204});
  CHECK(faded({{1, SamplerState{}}}) == Color{20, 20, 0, 204});
  CHECK(faded({{2, {.is_linear = true}}}) == Color{20, 20, 0, 204});
}

}  // namespace
}  // namespace halation::test
