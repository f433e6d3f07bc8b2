// A user's values for a pack's preset, saved as a simple preset.
#include "core/names.hpp"
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

struct WithPack : Sandbox {
  WithPack() {
    write("src/red.slang", tinted(1));
    write("src/plain.slangp", "shaders = 1\nshader0 = red.slang\n");
    write("src/crt/warm.slangp", "#reference ../plain.slangp\nRED = 40\n");
    pack();
  }

  void pack(const CompileOptions& options = {}) const {
    must(context.pack({path("src")}, path("shaders/all.halpack"),
                      {.targets = {Spirv{}}, .compile = options}));
  }
  float red_of(std::string_view name) const { return must(open(name)).parameters.at(0).value; }

  Context context = uncached_context();
};

TEST_CASE("Values for a pack's entry are saved as a simple preset, and load again", "[loader]") {
  const WithPack box;
  Preset preset = GENERATE(false, true)
                      ? must(box.open("shaders/all.halpack/crt/warm.slangp"))
                      : must(box.open("shaders/all.halpack", {.entry = "crt/warm"}));
  must(
      preset.set_parameter("RED", 10));  // This is the shader's default, but not the entry's value.
  CHECK(must(box.context.save(preset, box.path("user/game.slangp"))) == SaveForm::Simple);
  CHECK(box.read("user/game.slangp") ==
        "#reference \"../shaders/all.halpack/crt/warm.slangp\"\n\nRED = \"10.000000\"\n");

  box.write("user/game.slangp",
            "# mine\r\n#reference \"..\\shaders\\all.halpack\\crt\\warm.slangp\"\r\nRED = 11\r\n");
  Preset saved = must(box.open("user/game.slangp"));
  CHECK(saved.parameters.at(0).value == 11);
  CHECK(must(box.context.compile(saved, Spirv{})).passes.size() == 1);
  CHECK(dependencies(saved) ==
        std::vector{box.path("shaders/all.halpack"), box.path("user/game.slangp")});
  CHECK_FALSE(has_changed(saved));

  must(saved.set_parameter("RED", 40));
  must(box.context.save(saved, box.path("user/other.slangp")));
  CHECK(box.read("user/other.slangp") == "#reference \"../shaders/all.halpack/crt/warm.slangp\"\n");
  must(saved.set_parameter("RED", 12));
  must(box.context.save(saved, box.path("user/game.slangp")));
  CHECK(box.read("user/game.slangp").starts_with("# mine\r\n"));
  CHECK(box.red_of("user/game.slangp") == 12);
}

TEST_CASE("Saving a pack's values loses nothing", "[loader]") {
  const WithPack box;
  const std::string bytes = box.read("shaders/all.halpack");
  box.write("game.slangp", "#reference shaders/all.halpack/plain.slangp\nRED = 1\n");
  Preset preset = must(box.open("game.slangp"));
  const auto message_for = [&](const Preset& each, std::string_view name,
                               SaveForm form = SaveForm::Simple) {
    return refusal(box.context.save(each, box.path(name), form)).message;
  };
  CHECK(contains(message_for(preset, "shaders/all.halpack"), "overwrite the preset's pack"));
  CHECK(box.read("shaders/all.halpack") == bytes);
  CHECK(contains(message_for(preset, "full.slangp", SaveForm::Full), "only as a simple preset"));
  CHECK(contains(message_for(must(box.context.open_pack(bytes, {.entry = "plain"})), "a.slangp"),
                 "in memory"));
  box.write("renamed.bin", bytes);
  CHECK(contains(message_for(must(box.open("renamed.bin", {.entry = "plain"})), "a.slangp"),
                 ".halpack"));

  box.write("game.slangp", "#reference shaders/all.halpack/plain.slangp\nRED = 2\n");
  must(preset.set_parameter("RED", 3));
  CHECK(contains(message_for(preset, "game.slangp"), "overwrite an edit of 'RED'"));
  preset.passes[0].settings.filter = Filter::Linear;
  CHECK(contains(message_for(preset, "a.slangp"), "only the values"));
  CHECK_FALSE(box.exists("a.slangp"));
}

TEST_CASE("Settings for a pack that has changed say what is wrong, and where", "[loader]") {
  const WithPack box;
  box.write("gone.slangp", "\n#reference shaders/all.halpack/crt/worm.slangp\n");
  const Diagnostic gone = refusal(box.open("gone.slangp"));
  CHECK(gone.code == Code::NoSuchEntry);
  CHECK(gone.location == Location{box.path("gone.slangp"), 2});
  box.write("second.slangp",
            "#reference src/plain.slangp\n#reference shaders/all.halpack/plain.slangp\n");
  CHECK(refusal(box.open("second.slangp")).code == Code::BadReference);

  box.write("game.slangp",
            "#reference shaders/all.halpack/plain.slangp\nRED = 1\nshader0 = a.slang\n");
  CHECK(codes_of(box.check("game.slangp").diagnostics) == std::vector<std::string>{"ignored-key"});
  const Preset before = must(box.open("game.slangp"));
  box.pack({.bake = true});
  CHECK(has_changed(before));
  const Preset baked = must(box.open("game.slangp"));
  CHECK(baked.parameters.at(0).value == 10);
  CHECK(baked.warnings.at(0).location.line == 2);
  must(box.context.save(baked, box.path("game.slangp")));
  CHECK(contains(box.read("game.slangp"), "RED = 1\n"));
}

TEST_CASE("A list of presets has those in packs, and a player saves their values", "[loader]") {
  const WithPack box;
  box.write("shaders/damaged.halpack", "nothing");
  const auto list = must(list_presets(box.context, box.path("shaders")));
  REQUIRE(names_in(list) == std::vector<std::string>{"all/crt/warm", "all/plain", "damaged"});
  CHECK(list[0].pass_count == 1);
  CHECK(list[2].error.value().code == Code::BadPack);
  CHECK(names_in(must(list_presets(box.context, box.path("shaders/all.halpack")))) ==
        std::vector<std::string>{"crt/warm", "plain"});

  Player player(box.context);
  must(player.attach(DeviceTraits{}, Spirv{}));
  player.load(list[0].path);
  must(player.wait());
  CHECK(player.status().path == list[0].path);
  must(player.set_parameter("RED", 77));
  must(player.save(box.path("game.slangp")));
  player.load(box.path("game.slangp"));
  must(player.wait());
  CHECK(must(player.parameter("RED")) == 77);
  CHECK(player.status().base == list[0].path);
  player.reset_parameters();
  must(player.save(box.path("game.slangp")));
  CHECK(box.red_of("game.slangp") == 40);
}

}  // namespace
}  // namespace halation::test
