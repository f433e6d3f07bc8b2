// What `check` says: the true cause, and a warning wherever RetroArch would differ.
#include "core/images/codec.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

using Codes = std::vector<std::string>;

Diagnostic only_finding(const Sandbox& box, std::string_view name = "p.slangp") {
  const Diagnostics found = box.check(name).diagnostics;
  REQUIRE(found.size() == 1);
  return found.front();
}

TEST_CASE("A lone shader is checked without a preset's names", "[loader]") {
  const Sandbox box;
  box.write("a.slang", Shader{.main = "FragColor = texture(Bloom, uv) * BloomSize;",
                              .members = "vec4 BloomSize;",
                              .declarations = "layout(binding = 2) uniform sampler2D Bloom;"});
  CHECK(codes_of(box.check("a.slang").diagnostics) == std::vector<std::string>(2, "needs-preset"));
  box.write("a.slang", Shader{.declarations = "layout(binding = 2) uniform sampler2D Orignal;"});
  CHECK_FALSE(box.check("a.slang").ok);
}

TEST_CASE("A texture that does not decode fails a check, even if it is unused", "[loader]") {
  const Sandbox box;
  box.write_preset({{}}, "textures = T\nT = 0.slang");
  CHECK(codes_of(box.check().diagnostics) == Codes{"unused-texture", "bad-image"});
}

TEST_CASE("An alias's feedback is no misspelling of a built-in name", "[loader]") {
  const Sandbox box;
  for (const char* name : {"Pass7Feedback", "Pass1Feedback", "GlowFeedback"}) {
    box.write("a.slang", Shader{.main = fmt::format("FragColor = texture({}, uv);", name),
                                .declarations = fmt::format(
                                    "layout(binding = 2) uniform sampler2D {};", name)});
    INFO(name);
    CHECK(only_finding(box, "a.slang").code == "needs-preset");
  }
}

TEST_CASE("What RetroArch refuses and Halation takes gets a warning", "[loader]") {
  const Sandbox box;
  box.write_preset(
      {{.main = "FragColor = glow;", .declarations = "layout(location = 4) in vec4 glow;"}});
  CHECK(only_finding(box).code == "not-in-retroarch");
  CHECK(only_finding(box).source_line == "layout(location = 4) in vec4 glow;");
  box.write_preset({{}}, "alias0 = \"Glow  \"");
  CHECK(only_finding(box).code == "not-in-retroarch");
  CHECK(only_finding(box).location.line == 3);
}

TEST_CASE("A flag that can have no effect gets a warning", "[loader]") {
  const Sandbox box;
  for (const char* key : {"float_framebuffer1", "srgb_framebuffer0", "mipmap_input0"}) {
    box.write_preset({{}, {}}, fmt::format("{} = true", key));
    CHECK(only_finding(box).code == "ignored-key");
    CHECK(contains(only_finding(box).message, key));
  }
  box.write_preset({{}, {}},
                   "mipmap_input0 = false\nmipmap_input1 = true\nscale_type0 = "
                   "source\nfloat_framebuffer0 = true");
  CHECK(codes_of(box.check().diagnostics) == Codes{});
}

TEST_CASE("An error names the cause, and not what follows from it", "[loader]") {
  const Sandbox box;
  box.write("images/other.png", "");
  box.write_preset({{}}, "textures = T\nT = Images/frame.png");
  CHECK(contains(only_finding(box).message, "there is no file 'frame.png'"));

  box.write("stages.inc", Shader{}.text().substr(sizeof "#version 450"));
  box.write("a.slang", "#version 450\n  #include \"stages.inc\"\n");
  CHECK(contains(only_finding(box, "a.slang").message, "must start its line"));
  CHECK(only_finding(box, "a.slang").location.line == 2);
  CHECK(contains(only_finding(box, "stages.inc").message, "if it is an include"));

  must(uncached_context().pack({box.write_preset({{}})}, box.path("p.halpack"),
                               {.targets = {Spirv{}}}));
  box.write("top.slangp", "#reference \"p.slangp\"\n#reference \"p.halpack\"");
  CHECK(contains(only_finding(box, "top.slangp").message, "is a pack"));
}

TEST_CASE("A PNG with a wrong checksum and whole pixels loads, with a warning", "[loader]") {
  const Sandbox box;
  const Image image = solid_image({3, 2}, {1, 2, 3, 4});
  const std::string png = must(encode_png(image, true));
  // These are the last bytes of the header's checksum and of the pixels'.
  for (const std::size_t at : {std::size_t{32}, png.size() - 13}) {
    std::string damaged = png;
    damaged[at] ^= 1;
    box.write("t.png", damaged);
    const Compiled compiled =
        must(box.load({{}}, "textures = T\nT = t.png", Spirv{}, {.decode_textures = true}));
    CHECK(*compiled.images.at(0) == image);
    CHECK(codes_of(compiled.preset.warnings) == Codes{"bad-checksum"});
  }
}

}  // namespace
}  // namespace halation::test
