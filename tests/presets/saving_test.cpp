#include <cmath>
#include <random>
#include <tuple>

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

const Shader kShader{.header =
                         "#pragma parameter A \"A\" 1 0 9 1\n#pragma parameter B \"B\" 2 0 9 1"};

bool is_same(const Preset& a, const Preset& b) {
  return a.passes == b.passes && a.textures == b.textures && a.parameters == b.parameters;
}

TEST_CASE("A simple preset is one reference and what differs", "[presets]") {
  const Sandbox box;
  const Context context = uncached_context();
  box.write("shaders/s.slang", kShader);
  box.write("shaders/t.png", "");
  Preset preset = must(context.open(box.write(
      "shaders/p.slangp", "shaders = 1\nshader0 = s.slang\nB = 5\ntextures = T\nT = t.png")));
  must(preset.set_parameter("A", 0.5F));
  preset.textures[0].path = box.write("shaders-mine/#1.png", "");
  CHECK(must(context.save(preset, box.path("shaders-mine/mine.slangp"))) == SaveForm::Simple);
  CHECK(box.read("shaders-mine/mine.slangp") ==
        "#reference \"../shaders/p.slangp\"\nT = \"#1.png\"\n\nA = \"0.500000\"\n");

  SECTION("overwriting it keeps its own reference") {
    Preset mine = must(box.open("shaders-mine/mine.slangp"));
    must(mine.set_parameter("B", 2));
    CHECK(must(context.save(mine, mine.path)) == SaveForm::Simple);
    CHECK(is_same(must(context.open(mine.path)), mine));
  }
  SECTION("a cycle forces a full one") {
    const Preset mine = must(box.open("shaders-mine/mine.slangp"));
    CHECK(must(context.save(mine, preset.path)) == SaveForm::Full);
    CHECK(is_same(must(context.open(preset.path)), mine));
  }
  SECTION("a changed pass forces a full one") {
    preset.passes[0].settings.filter = Filter::Linear;
    CHECK(must(context.save(preset, box.path("full.slangp"))) == SaveForm::Full);
  }
}

TEST_CASE("Combining keeps the earlier texture and the later value", "[presets]") {
  const Sandbox box;
  box.write("s.slang", kShader);
  box.write("one.png", "");
  box.write("two.png", "");
  box.write("a.slangp",
            "shaders = 1\nshader0 = s.slang\nalias0 = X\nA = 3\nB = 3\ntextures = T\nT = "
            "one.png\nT_mipmap = true");
  box.write("b.slangp",
            "shaders = 1\nshader0 = s.slang\nA = 1\ntextures = \"T;U\"\nT = two.png\nU = "
            "two.png\nU_linear = false");
  const Preset both =
      must(uncached_context().combine(must(box.open("a.slangp")), must(box.open("b.slangp"))));
  CHECK(both.passes.size() == 2);
  CHECK(both.textures == std::vector<Texture>{{"T", box.path("one.png"), true, true},
                                              {"U", box.path("two.png"), false}});
  CHECK(both.parameters[0].value == 1);
  CHECK(both.parameters[1].value == 3);
  CHECK(refusal(uncached_context().combine(both, both)).code == "name-clash");
}

TEST_CASE("What the format cannot hold is refused, and the old file stays", "[presets]") {
  const Sandbox box;
  box.write_preset({{.header = "#pragma parameter A#1 \"\" 0 0 1"}});
  box.write("out.slangp", "old");
  std::vector<std::string> names{"a\"b", "a\nshaders = 9"};
  // On Windows a backslash is a separator, and is saved as one.
  if (!kOnWindows) names.emplace_back("a\\b");
  for (const std::string& name : names) {
    Preset preset = must(box.open());
    preset.passes[0].path = box.path(name);
    CHECK(refusal(uncached_context().save(preset, box.path("out.slangp"))).code == "cannot-save");
  }
  Preset preset = must(box.open());
  must(preset.set_parameter("A#1", 1));
  CHECK(refusal(uncached_context().save(preset, box.path("out.slangp"))).code == "cannot-save");
  CHECK(box.read("out.slangp") == "old");
}

TEST_CASE("A parameter that is named like a key is not saved into another meaning", "[presets]") {
  const Sandbox box;
  const auto save = [&](const char* name, float value) {
    box.write_preset({{.header = fmt::format("#pragma parameter {} \"\" 1 0 9", name)}});
    Preset preset = must(box.open());
    must(preset.set_parameter(name, value));
    return uncached_context().save(preset, box.path("out.slangp"), SaveForm::Full);
  };
  CHECK(refusal(save("wrap_mode0", 1)).code == "cannot-save");
  CHECK(refusal(save("frame_count_mod0", 2)).code == "cannot-save");
  CHECK(save("frame_count_mod0", 1));
}

TEST_CASE("Any preset, saved and loaded again, is equal", "[presets]") {
  const Sandbox box;
  std::mt19937 random(7);
  const auto pick = [&]<class T>(T last) {
    return static_cast<T>(random() % (static_cast<unsigned>(last) + 1));
  };
  const auto any_float = [&] {
    return std::ldexp(static_cast<float>(random() % 100000) - 50000,
                      -static_cast<int>(random() % 40) - 4);
  };
  const auto any_scale = [&] {
    const ScaleType type = pick(ScaleType::Original);
    return Scale{type, type == ScaleType::Absolute ? static_cast<float>(pick(4000)) : any_float()};
  };
  box.write_preset({kShader});
  for (int round = 0; round < 100; ++round) {
    Preset preset = must(box.open());
    preset.passes.resize(1 + pick(3U), preset.passes[0]);
    for (Pass& pass : preset.passes) {
      pass.name = pick(true) ? fmt::format("a #{}", random()) : "";
      pass.settings = {pick(Filter::Linear),
                       pick(Wrap::MirroredRepeat),
                       false,
                       {},
                       {},
                       pick(true),
                       pick(true),
                       pick(true),
                       pick(true),
                       pick(9U),
                       pass.name};
      pass.settings.scaled = pick(true);
      if (pass.settings.scaled)
        std::tie(pass.settings.scale_x, pass.settings.scale_y) =
            std::pair{any_scale(), any_scale()};
    }
    for (int i = pick(2); i > 0; --i) {
      preset.textures.push_back({fmt::format("T{}", i),
                                 box.write(fmt::format("~/é #{} = $CORE$.png", i), ""), pick(true),
                                 pick(true), pick(Wrap::MirroredRepeat)});
    }
    for (Parameter& parameter : preset.parameters) parameter.value = any_float();
    const std::string out = pick(true) ? "out.slangp" : "deep/er/out.slangp";
    must(uncached_context().save(preset, box.path(out), pick(SaveForm::Full)));
    INFO(box.read(out));
    REQUIRE(is_same(must(box.open(out)), preset));
  }
}

}  // namespace
}  // namespace halation::test
