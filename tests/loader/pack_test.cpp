#include <filesystem>
#include <random>

#include "cache/container.hpp"
#include "core/bytes.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

const std::string kExample = source_path("examples/crt/crt.slangp");

TEST_CASE("A pack gives what its preset gives, with no source at hand", "[loader]") {
  const Sandbox box;
  const Context context = uncached_context();
  must(context.pack({kExample}, box.path("any-name"), {.targets = {Spirv{}, Msl{}}}));
  const Preset preset = GENERATE(false, true) ? must(context.open(box.path("any-name")))
                                              : must(context.open_pack(box.read("any-name")));
  const auto packed = must(context.compile(preset, Msl{}, {.decode_textures = true}));
  const auto direct = must(context.load(kExample, Msl{}, {}, {.decode_textures = true}));
  CHECK(packed.preset.parameters == direct.preset.parameters);
  CHECK(*packed.images.at(0) == *direct.images.at(0));
  for (std::size_t i = 0; i < direct.passes.size(); ++i) {
    CHECK(packed.preset.passes.at(i).settings == direct.preset.passes[i].settings);
    CHECK(*packed.passes.at(i).program == *direct.passes[i].program);
    CHECK(packed.passes[i].inputs == direct.passes[i].inputs);
  }
  CHECK(contains(refusal(context.compile(preset, Hlsl{})).message, "spirv, msl:2.0"));
}

TEST_CASE("A pack is reproducible, and stores what presets share once", "[loader]") {
  const Sandbox box;
  const Context context = box.cached_context();
  std::filesystem::copy(source_path("examples/crt"), box.path("one"),
                        std::filesystem::copy_options::recursive);
  must(context.pack({box.path("one")}, box.path("single"), {.targets = {Spirv{}, Glsl{}}}));
  box.write("one/sub/soft.slangp", "#reference ../crt.slangp\nGLOW = 0.5");
  must(context.pack({box.path("one")}, box.path("first"), {.targets = {Spirv{}, Glsl{}}}));
  std::filesystem::rename(box.path("one"), box.path("two"));
  must(uncached_context().pack({box.path("two/sub"), box.path("two/crt.slangp")},
                               box.path("second"), {.targets = {Glsl{}, Spirv{}}}));
  CHECK(box.read("first") == box.read("second"));
  CHECK(box.read("first").size() < box.read("single").size() + 1000);

  CHECK(must(context.pack_entries(box.path("first"))) ==
        std::vector<std::string>{"crt.slangp", "sub/soft.slangp"});
  CHECK(must(box.open("first", {.entry = "sub/soft.slangp"})).parameters.at(3).value == 0.5F);
  CHECK(refusal(box.open("first")).code == "no-such-entry");
}

TEST_CASE("A broken preset stops a pack unless it may be skipped", "[loader]") {
  const Sandbox box;
  box.write_preset({{}});
  box.write("broken.slangp", "");
  box.write("out", "old");
  CHECK(refusal(uncached_context().pack({box.path()}, box.path("out"), {.targets = {Spirv{}}}))
            .code == "broken-presets");
  CHECK(box.read("out") == "old");
  CHECK(must(uncached_context().pack({box.path()}, box.path("out"),
                                     {.targets = {Spirv{}}, .skip_broken = true}))
            .failed == 1);
  CHECK(box.open("out"));
}

TEST_CASE("A baked pack refuses new values for what is baked", "[loader]") {
  const Sandbox box;
  must(uncached_context().pack(
      {kExample}, box.path("out"),
      {.targets = {Spirv{}}, .compile = {.bake = true, .live_parameters = {"GLOW"}}}));
  Preset preset = must(box.open("out"));
  CHECK(preset.set_parameter("GLOW", 0));
  CHECK(refusal(preset.set_parameter("GRILLE", 0)).code == "baked-parameter");
  CHECK(must(uncached_context().compile(preset, Spirv{})).baked ==
        std::vector{true, true, true, false, true, true});
}

TEST_CASE("A damaged pack, or one from the future, is refused", "[loader]") {
  const Sandbox box;
  must(uncached_context().pack({kExample}, box.path("out"), {.targets = {Spirv{}}}));
  const std::string pack = box.read("out");
  std::mt19937 random(9);
  for (int round = 0; round < 400; ++round) {
    std::string bytes = pack;
    if (round % 2 == 0) bytes[random() % bytes.size()] ^= 1 << random() % 8;
    if (round % 2 == 1) bytes.resize(random() % bytes.size());
    REQUIRE(refusal(uncached_context().open_pack(bytes)).code == "bad-pack");
  }
  std::string future = pack.substr(0, pack.size() - 16);
  future[8] = 2;
  CHECK(
      contains(refusal(uncached_context().open_pack(future + to_bytes(Digest::of(future)))).message,
               "version 2"));
}

TEST_CASE("A pack's sizes add up to its file's", "[loader]") {
  const Sandbox box;
  const Context context = uncached_context();
  must(context.pack({kExample}, box.path("one"), {.targets = {Spirv{}}}));
  must(context.pack({kExample}, box.path("two"), {.targets = {Spirv{}, Msl{}}}));
  const PackSizes one = must(context.pack_sizes(box.path("one")));
  const PackSizes two = must(context.pack_sizes(box.path("two")));
  CHECK(two.total == box.read("two").size());
  CHECK(two.total == two.code.at("spirv") + two.code.at("msl:2.0") + two.textures + two.presets);
  CHECK(two.code.at("spirv") == one.code.at("spirv"));
  CHECK(two.textures == one.textures);
  CHECK(one.textures > 0);
}

TEST_CASE("A small pack cannot expand to a large one", "[loader]") {
  cache::ContainerWriter writer;
  const std::uint32_t catalog = writer.add(std::string((16 << 20) + 1, '\0'));
  const std::string pack = must(writer.finish(catalog));
  CHECK(pack.size() < 4096);
  CHECK(refusal(uncached_context().open_pack(pack)).code == "limit");
}

TEST_CASE("No shader's name can stand for the copy program", "[loader]") {
  const Sandbox box;
  for (const char* name : {"(copy)", "copy"}) {
    box.write(name, Shader{.main = "FragColor = vec4(0.125);"});
    must(uncached_context().pack(
        {box.write("p.slangp", fmt::format("shaders = 1\nshader0 = {}", name))},
        box.path("p.halpack"), {.targets = {Glsl{}}}));
    const auto packed = must(uncached_context().load(box.path("p.halpack"), Glsl{}));
    CHECK(contains(packed.passes[0].program->fragment.code, "0.125"));
    CHECK_FALSE(contains(packed.copy.program->fragment.code, "0.125"));
  }
}

}  // namespace
}  // namespace halation::test
