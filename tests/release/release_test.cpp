// What users stored with earlier releases. Their commands made these files, so the files are never
// made again.
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

TEST_CASE("A pack of format 1 opens whole", "[release]") {
  const Preset preset =
      must(uncached_context().open(source_path("tests/release/packs/crt.halpack")));
  REQUIRE(preset.packed_targets ==
          std::vector<AnyTarget>{Spirv{}, Glsl{330}, Glsl{300, true}, Hlsl{}, Msl{}});
  CHECK(preset.parameters.at(3) == Parameter{"GLOW", "Halation", 0.14F, 0.14F, 0, 0.6F, 0.02F});
  CHECK(preset.textures ==
        std::vector<Texture>{{"ColorTable", "color-table.png", true, false, Wrap::ClampToEdge}});
  CHECK(preset.passes.at(1) == Pass{"shaders/afterglow.slang",
                                    {.filter = Filter::Nearest,
                                     .scaled = true,
                                     .float_framebuffer = true,
                                     .alias = "Phosphor"},
                                    "Phosphor"});
  for (const AnyTarget target : preset.packed_targets) {
    const Compiled compiled =
        must(uncached_context().compile(preset, target, {.decode_textures = true}));
    CHECK(compiled.images.at(0)->size == Size{256, 16});
    CHECK(compiled.passes.at(1).inputs.textures.at(1) ==
          TextureSource{TextureSource::Kind::PassFeedback, 1});
    CHECK(contains(compiled.passes.at(4).program->fragment.code, "CURVATURE"));
  }
}

// The first pass multiplies the input by GAIN. The second adds LIFT to red, halves its own last
// green and adds 64, and takes blue from a texture that is 200 throughout.
void check_picture(TestStage& stage, const Preset& preset, int gain, int lift) {
  const Context context = uncached_context();
  const bool is_gl = stage.gpu->api() != headless::Api::Vulkan;
  const AnyTarget target =
      is_gl ? must(gl_target(stage.gpu->handles().gl, &preset)) : stage.gpu->target();
  stage.chain = must(stage.gpu->create_chain(context, must(context.compile(preset, target))));
  for (const int green : {64, 96, 112}) {
    stage.draw(gradient({4, 4}));
    CHECK(is_near(pixel(stage.picture(), 1, 1), {30 * gain + lift, green, 200, 255}));
  }
}

TEST_CASE("A baked pack of format 1 draws, with its live parameter still free", "[release]") {
  TestStage stage(GENERATE(Host::Vulkan, Host::Gl, Host::Gles));
  const auto [entry, gain] = GENERATE(std::pair{"plain.slangp", 1}, std::pair{"bright.slangp", 3});
  const std::string pack = GENERATE("baked.halpack", "baked-1.1.halpack");
  Preset preset =
      must(uncached_context().open(source_path("tests/release/packs/" + pack), {.entry = entry}));
  CHECK(refusal(preset.set_parameter("GAIN", 2)).code == "baked-parameter");
  must(preset.set_parameter("LIFT", 17));
  check_picture(stage, preset, gain, 17);
}

TEST_CASE("Presets that the release saved draw with their values", "[release]") {
  TestStage stage(Host::Vulkan);
  const std::string name = GENERATE("saved-simple.slangp", "saved-full.slangp");
  const Preset preset = must(uncached_context().open(source_path("tests/release/presets/" + name)));
  CHECK(preset.warnings.empty());
  check_picture(stage, preset, 2, 5);
}

}  // namespace
}  // namespace halation::test
