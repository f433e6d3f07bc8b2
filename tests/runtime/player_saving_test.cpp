// What a player saves, and what becomes of its values when files change.
#include <chrono>
#include <thread>
#include <tuple>

#include "halation/player.hpp"
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

Shader with_parameters(std::initializer_list<const char*> names) {
  Shader shader;
  for (const char* name : names)
    shader.header += fmt::format("#pragma parameter {} \"\" 1 0 9 1\n", name);
  return shader;
}

struct Frontend : Sandbox {
  explicit Frontend(bool reloads = true)
      : player(cached_context(), {.no_baking = true, .no_reload = !reloads}) {
    must(player.attach(DeviceTraits{}, Spirv{}));
    write("s.slang", with_parameters({"A", "B"}));
    write("shipped.slangp", "shaders = 1\nshader0 = s.slang\nA = 2\n");
    write("other.slangp", "shaders = 1\nshader0 = s.slang\nfilter_linear0 = true\n");
    write("mine.slangp", "#reference shipped.slangp\nB = 8\n");
  }

  void show(std::string_view name) {
    player.load(path(name));
    must(player.wait());
  }
  /// Writes a file, and waits until the player has loaded it again.
  void edit(std::string_view name, const std::string& text) {
    write(name, text);
    update_until([&] { return !has_changed(must(player.preset())); });
  }
  template <class Test>
  void update_until(Test is_done) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(5);
    while (!is_done()) {
      if (std::chrono::steady_clock::now() > end) FAIL("the edit was never loaded");
      must(player.update());
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
  void set(const char* name, float value) { must(player.set_parameter(name, value)); }
  float get(const char* name) const { return must(player.parameter(name)); }
  Result<SaveForm> save(std::string_view name) const { return player.save(path(name)); }

  Player player;
};

TEST_CASE("A save during a load saves the preset that was asked for", "[player]") {
  Frontend host;
  if (GENERATE(false, true)) host.show("other.slangp");
  host.player.load(host.path("mine.slangp"));
  host.set("A", 7);
  must(host.save("mine.slangp"));
  must(host.save("copy.slangp"));
  CHECK(host.read("mine.slangp") == "#reference shipped.slangp\nB = 8\nA = \"7.000000\"\n");
  CHECK(host.read("copy.slangp") ==
        "#reference \"shipped.slangp\"\n\nA = \"7.000000\"\nB = \"8.000000\"\n");
  must(host.player.wait());
  CHECK(host.get("A") == 7);
}

TEST_CASE("The shown preset's file gets the shown preset while another loads", "[player]") {
  Frontend host;
  host.show("mine.slangp");
  host.set("B", 6);
  host.player.load(host.path("other.slangp"));
  must(host.save("mine.slangp"));
  CHECK(host.read("mine.slangp") == "#reference shipped.slangp\nB = 6.000000\n");
}

TEST_CASE("A file that fails to load is not replaced by the shown preset", "[player]") {
  Frontend host;
  host.show("other.slangp");
  host.write("bad.slang", Shader{.main = "nonsense;"});
  const auto [text, waits] =
      GENERATE(table<std::string, bool>({{"#reference typo.slangp", false},
                                         {"#reference typo.slangp", true},
                                         {"shaders = 1\nshader0 = bad.slang", true}}));
  host.player.load(host.write("mine.slangp", text));
  if (waits) CHECK_FALSE(host.player.wait());
  CHECK(refusal(host.save("mine.slangp")).code == "cannot-save");
  CHECK(refusal(host.player.save_text(host.path("mine.slangp"))).code == "cannot-save");
  CHECK(host.read("mine.slangp") == text);

  host.player.cancel();
  must(host.save("mine.slangp"));
  CHECK(must(host.open("mine.slangp")).passes.at(0).settings.filter == Filter::Linear);
}

TEST_CASE("A game that has no file yet gets the shown preset", "[player]") {
  Frontend host;
  host.show("other.slangp");
  host.player.load(host.path("game.slangp"));
  CHECK_FALSE(host.player.wait());
  must(host.save("game.slangp"));
  CHECK(host.read("game.slangp") == "#reference \"other.slangp\"\n");
}

TEST_CASE("A player's save keeps an edit that it has not loaded", "[player]") {
  Frontend host(false);
  host.show(GENERATE("mine.slangp", "shipped.slangp"));
  must(host.save("mine.slangp"));
  host.write("mine.slangp", "#reference shipped.slangp\nB = 4\n");
  host.set("A", 7);
  must(host.save("mine.slangp"));
  host.set("B", 5);
  CHECK(refusal(host.save("mine.slangp")).code == "file-changed");
  CHECK(host.read("mine.slangp") == "#reference shipped.slangp\nB = 4\nA = \"7.000000\"\n");
}

TEST_CASE("A saved value gives way to later edits, and an unsaved one does not", "[player]") {
  Frontend host;
  host.show("mine.slangp");
  host.set("A", 7);
  if (GENERATE(false, true)) {
    host.edit("mine.slangp", must(host.player.save_text(host.path("mine.slangp"))));
  } else {
    must(host.save("mine.slangp"));
  }
  host.set("B", 6);
  host.edit("mine.slangp", "#reference shipped.slangp\nA = 3\nB = 4\n");
  CHECK(std::pair(host.get("A"), host.get("B")) == std::pair(3.F, 6.F));
}

TEST_CASE("An edit that undoes a save is loaded too", "[player]") {
  Frontend host;
  host.show("mine.slangp");
  const std::string original = host.read("mine.slangp");
  const std::uint64_t revision = host.player.status().revision;
  host.set("B", 7);
  must(host.save("mine.slangp"));
  host.write("mine.slangp", original);
  host.update_until([&] { return host.player.status().revision != revision; });
  CHECK(host.get("B") == 8);
}

TEST_CASE("A value returns with its parameter", "[player]") {
  Frontend host;
  host.show("shipped.slangp");
  host.set("A", 7);
  host.edit("s.slang", with_parameters({"B"}).text());
  CHECK(refusal(host.player.parameter("A")).code == "unknown-parameter");
  must(host.save("shipped.slangp"));
  host.edit("s.slang", with_parameters({"B", "A"}).text());
  CHECK(host.get("A") == 7);
}

TEST_CASE("Each game's file refers to the shipped preset, and Reset reaches it", "[player]") {
  Frontend host;
  host.show("shipped.slangp");
  host.set("A", 7);
  must(host.save("games/one.slangp"));
  host.show("games/one.slangp");
  const MenuEntry entry = host.player.menu().at(0);
  CHECK(std::tie(entry.value, entry.reset_value, entry.is_changed) == std::tuple(7, 2, true));
  must(host.save("games/two.slangp"));
  CHECK(host.read("games/two.slangp") == "#reference \"../shipped.slangp\"\n\nA = \"7.000000\"\n");

  host.player.reset_parameters();
  host.edit("s.slang", with_parameters({"A", "B", "C"}).text());
  CHECK(host.get("A") == 2);
  must(host.save("games/one.slangp"));
  CHECK(host.read("games/one.slangp") == "#reference \"../shipped.slangp\"\n\n");
}

TEST_CASE("Reset reaches a pack's own values, though the host set others before the load",
          "[player]") {
  PlayerStage stage(Host::Gl);
  const Context context = uncached_context();
  std::string pack;
  must(context.pack_to_memory({stage.write("a.slang", tinted(1))}, pack, {.targets = {Glsl{330}}}));
  Preset preset = must(context.open_pack(pack));
  must(preset.set_parameter("RED", 50));
  stage.player.load(preset);
  must(stage.player.wait());
  CHECK(stage.color() == Color{50, 1, 0, 255});
  stage.player.reset_parameters();
  CHECK(stage.color() == Color{10, 1, 0, 255});
}

TEST_CASE("Presets are listed in the order of their paths", "[player]") {
  const Sandbox box;
  for (const char* name : {"lcd.slangp", "lcd/grid.slangp", "lcd-fast.slangp"}) box.write(name, "");
  std::vector<std::string> names;
  for (const PresetSummary& each : must(list_presets(uncached_context(), box.path())))
    names.push_back(each.name);
  CHECK(names == std::vector<std::string>{"lcd-fast", "lcd", "lcd/grid"});
}

}  // namespace
}  // namespace halation::test
