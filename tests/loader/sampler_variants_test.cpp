// A program depends on only those sampler states that its code needs, in caches and in packs.
#include "cache/container.hpp"
#include "core/bytes.hpp"
#include "loader/pack/migration/migration.hpp"
#include "tests/support/borders.hpp"

namespace halation::test {
namespace {

constexpr Glsl kEs300{300, true};

// A quarter of this sample is outside the texture, whose first texel is (10, 10, 0, 255).
const Shader kOverEdge{
    .main = "FragColor = texture(Source, vec2(0.0625, 0.125)) * vec4(2, 2, 1, 0.8);"};
constexpr Color kFaded{15, 15, 0, 153};
const Shader kLooping{.main =
                          "FragColor = vec4(0); for (float x = uv.x; x < 1.0; x += 0.25) FragColor "
                          "+= texture(Source, vec2(x));"};

const std::string& fragment_code(const Compiled& compiled, std::size_t pass = 0) {
  return compiled.passes.at(pass).program->fragment.code;
}

std::string pack_of(const Sandbox& box, const std::string& preset, AnyTarget target) {
  must(uncached_context().pack({preset}, box.path("p.halpack"), {.targets = {target}}));
  return box.read("p.halpack");
}

// Returns what a release before 1.2 reads of a pack, which is also what such a release wrote.
std::string without_sections(const std::string& pack) {
  const auto container = must(cache::Container::open(pack));
  cache::ContainerWriter writer;
  for (std::uint32_t i = 0; i <= container.root(); ++i)
    writer.add(must(container.blob(i, SIZE_MAX)));
  return must(writer.finish(container.root()));
}

Compiled compile_pack(const std::string& pack, AnyTarget target) {
  return must(uncached_context().compile(must(uncached_context().open_pack(pack)), target));
}

TEST_CASE("Reflection says which textures are filtered, and which stage tests for NaN",
          "[loader]") {
  const AnyTarget target = GENERATE(as<AnyTarget>(), Spirv{}, Glsl{}, Hlsl{}, Msl{});
  const Sandbox box;
  const std::string path = box.write_preset(
      {{.main = "FragColor = tap(Source) + texelFetch(Original, ivec2(0), 0) + "
                "textureGather(OriginalHistory1, uv) + float(isnan(uv.x));",
        .declarations = "layout(binding = 2) uniform sampler2D Original;\n"
                        "layout(binding = 3) uniform sampler2D OriginalHistory1;\n"
                        "vec4 tap(sampler2D from) { return texture(from, uv); }"}});
  const std::string pack = pack_of(box, path, target);
  const Compiled fresh = must(box.cached_context().load(path, target));
  const Compiled cached = must(box.cached_context().load(path, target));
  for (const Compiled& each :
       {fresh, cached, compile_pack(pack, target), compile_pack(without_sections(pack), target)}) {
    const AnyProgram& program = *each.passes[0].program;
    std::vector<bool> filtered;
    for (const TextureBinding& texture : program.fragment.bindings.textures)
      filtered.push_back(texture.is_filtered);
    CHECK(filtered == std::vector{true, false, false});
    CHECK_FALSE(program.vertex.needs_strict_floats);
    if (target == Hlsl{}) CHECK(program.fragment.needs_strict_floats);
  }
}

TEST_CASE("A sampler's state makes a new variant only if the code depends on it", "[cache]") {
  const Sandbox box;
  const auto builds = [&](const Shader& shader, const char* keys, AnyTarget target, bool borders) {
    const Context context = box.cached_context();
    const Compiled compiled = must(context.load(box.write_preset({shader, shader}, keys), target));
    if (borders) without_border_clamp(context, compiled);
    return context.statistics().shaders_compiled > 0;
  };
  const char* mipmaps = "mipmap_input1 = true";
  const Shader fetching{.main = "FragColor = texelFetch(Source, ivec2(0), 0);"};
  for (const Shader& shader : {kOverEdge, kLooping, fetching}) {
    for (const AnyTarget target : {AnyTarget(Glsl{}), AnyTarget(Hlsl{})})
      REQUIRE(builds(shader, "", target, false));
  }
  CHECK_FALSE(builds(kLooping, mipmaps, Glsl{}, false));
  CHECK_FALSE(builds(kOverEdge, mipmaps, Hlsl{}, false));
  CHECK(builds(kLooping, mipmaps, Hlsl{}, false));
  CHECK_FALSE(builds(kLooping, "mipmap_input1 = true\nwrap_mode1 = repeat", Hlsl{}, false));

  CHECK_FALSE(builds(fetching, "", Glsl{}, true));
  CHECK_FALSE(builds(kOverEdge, "wrap_mode0 = repeat\nwrap_mode1 = repeat", Glsl{}, true));
  CHECK(builds(kOverEdge, "", Glsl{}, true));
  CHECK_FALSE(builds(kOverEdge, "wrap_mode0 = repeat", Glsl{}, true));
  CHECK(builds(kOverEdge, "filter_linear1 = true", Glsl{}, true));
}

TEST_CASE("A variant for mipmaps needs no second run of glslang, even without a cache",
          "[loader]") {
  const Sandbox box;
  const Context context = uncached_context();
  const Compiled compiled = must(context.load(
      box.write_preset({kLooping, kLooping}, "mipmap_input1 = true"), AnyTarget(Hlsl{})));
  CHECK(contains(fragment_code(compiled, 0), "Source.SampleLevel("));
  CHECK(contains(fragment_code(compiled, 1), "Source.Sample("));
  CHECK(context.statistics().shaders_parsed == 2);
}

TEST_CASE("A precompiled and pruned cache serves a device without border clamp", "[cache]") {
  const Sandbox box;
  const std::string path = box.write_preset({kOverEdge});
  must(box.cached_context().precompile({path}, {.targets = {kEs300}}));
  must(box.cached_context().cache_prune({path}, {.targets = {kEs300}}));
  const Context context = box.cached_context();
  const Compiled compiled = without_border_clamp(
      context, must(context.load(path, AnyTarget(kEs300))), {.smooth = GENERATE(false, true)});
  CHECK(contains(fragment_code(compiled), "hal_border"));
  CHECK(context.statistics().shaders_compiled == 0);
}

TEST_CASE("A preset loses its emulated border on a device that has its own", "[loader]") {
  const Context context = uncached_context();
  const Sandbox box;
  const Compiled plain = must(box.load({kOverEdge}));
  const Compiled emulated = without_border_clamp(context, plain);
  CHECK(fragment_code(emulated) != fragment_code(plain));
  CHECK(fragment_code(must(Chain::create(context, share(emulated), DeviceTraits{})).compiled()) ==
        fragment_code(plain));
}

TEST_CASE("A pack holds the border for an API that may lack it", "[loader]") {
  const AnyTarget target = GENERATE(as<AnyTarget>(), kEs300, Glsl{310, true}, Msl{});
  const ChainOptions options{.smooth = GENERATE(false, true)};
  const Sandbox box;
  const Context context = uncached_context();
  const std::string path = box.write_preset({kOverEdge});
  const std::string expected =
      fragment_code(without_border_clamp(context, must(context.load(path, target)), options));
  const std::string pack = pack_of(box, path, target);
  // A pack that is made from a pack keeps the variants.
  for (const std::string& each : {pack, pack_of(box, box.write("first.halpack", pack), target)})
    CHECK(fragment_code(without_border_clamp(context, compile_pack(each, target), options)) ==
          expected);
}

TEST_CASE("A pack without the variant still draws its border", "[release]") {
  const auto [host, target] = GENERATE(table<Host, AnyTarget>(
      {{Host::Gles, kEs300}, {Host::Gl, Glsl{330}}, {Host::Vulkan, Spirv{}}}));
  TestStage stage(host);
  std::string pack =
      pack_of(stage, stage.write_preset({kOverEdge}, "filter_linear0 = false"), target);
  if (GENERATE(false, true)) pack = without_sections(pack);
  const Context context = uncached_context();
  Preset preset = must(context.open_pack(pack));
  preset.passes[0].settings.filter = Filter::Linear;
  const Compiled compiled = without_border_clamp(context, must(context.compile(preset, target)));
  CHECK(is_near(pixel(draw_clamped_to_edge(stage, compiled), 0, 0), kFaded));
}

TEST_CASE("The first release's pack draws its border on ES 3.0", "[release]") {
  const Context context = uncached_context();
  Preset preset = must(context.open(source_path("tests/release/packs/crt.halpack")));
  for (Pass& pass : preset.passes) pass.settings.wrap = Wrap::ClampToBorder;
  const Compiled plain = must(context.compile(preset, AnyTarget(kEs300)));
  TestStage stage(Host::Gles);
  stage.set_output({48, 48});
  stage.chain = must(stage.gpu->create_chain(context, plain, stage.chain_options));
  stage.draw(gradient({12, 12}));
  const Image expected = stage.picture();
  const auto largest_difference = [&](const Compiled& compiled) {
    const Image picture = draw_clamped_to_edge(stage, compiled, {12, 12});
    int largest = 0;
    for (std::size_t i = 0; i < picture.pixels.size(); ++i)
      largest = std::max(largest, std::abs(picture.pixels[i] - expected.pixels[i]));
    return largest;
  };
  CHECK(largest_difference(plain) > 10);
  CHECK(largest_difference(without_border_clamp(context, plain)) <= 3);
}

TEST_CASE("A pack that cannot give the border says so", "[loader]") {
  const Sandbox box;
  const Compiled plain = compile_pack(pack_of(box, box.write_preset({kOverEdge}), Hlsl{}), Hlsl{});
  Diagnostics warnings;
  const Context context =
      box.cached_context({.log = [&](const Diagnostic& each) { warnings.push_back(each); }});
  CHECK(fragment_code(without_border_clamp(context, plain)) == fragment_code(plain));
  CHECK(codes_of(warnings) == std::vector<std::string>{"target-not-packed"});
}

TEST_CASE("Packed HLSL follows a change of mipmaps or of an integer texture's wrap mode",
          "[release]") {
  const Shader writer{.main = "FragColor = uvec4(10u + uint(gl_FragCoord.x));",
                      .header = "#pragma name Numbers\n#pragma format R32_UINT",
                      .output_type = "uvec4"};
  const Shader reader{.main = "FragColor = vec4(texture(Numbers, vec2(1.3, 0.5)).x) / 255.0;",
                      .declarations = "layout(binding = 2) uniform usampler2D Numbers;"};
  TestStage stage(Host::Hlsl);
  const bool is_old = GENERATE(false, true);
  const auto open = [&](const std::vector<Shader>& passes, const char* keys) {
    const std::string pack = pack_of(stage, stage.write_preset(passes, keys), Hlsl{});
    return must(uncached_context().open_pack(is_old ? without_sections(pack) : pack));
  };
  const auto compile = [](const Preset& preset) {
    return must(uncached_context().compile(preset, AnyTarget(Hlsl{})));
  };
  Preset integers = open({writer, reader}, "wrap_mode1 = repeat");
  CHECK(pixel(draw_clamped_to_edge(stage, compile(integers)), 0, 0)[0] == 11);
  integers.passes[1].settings.wrap = Wrap::MirroredRepeat;
  CHECK(pixel(draw_clamped_to_edge(stage, compile(integers)), 0, 0)[0] == 12);

  Preset loops = open({{}, kLooping}, "");
  CHECK(contains(fragment_code(compile(loops), 1), "Source.SampleLevel("));
  loops.passes[1].settings.mipmap_input = true;
  CHECK(contains(fragment_code(compile(loops), 1), "Source.Sample("));
}

TEST_CASE("A sampler key has the bytes of the manual's grammar", "[release]") {
  using Levels = targets::SamplerState::Levels;
  const targets::SamplerKey key{
      {{3, {.is_linear = true, .levels = Levels::Blended, .has_alpha = false}}},
      {{5, Wrap::MirroredRepeat}},
      true};
  CHECK(targets::encode(key) ==
        to_bytes(1U, 3U, true, std::uint8_t{2}, false, 1U, 5U, std::uint8_t{3}, true));
}

TEST_CASE("The migration of malformed code stays in proportion to it", "[loader]") {
  const std::string open = GENERATE("texture(S, ", "textureOffset(S, sampler2D , ", "),texture(S");
  CompiledAst<AnyTarget> fragment{"precision highp int;\nuniform highp sampler2D S;\n" +
                                  repeated(open, 20000) + repeated(")", 10000)};
  fragment.bindings.textures.push_back({.code_name = "S"});
  CHECK(loader::migration::glsl_with_borders(fragment, {{0, {}}}).size() <
        4 * fragment.code.size());
}

}  // namespace
}  // namespace halation::test
