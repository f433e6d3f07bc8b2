// Saving over a file that exists: what stays, what is merged, and what is refused.
#include <filesystem>
#include <future>

#include "core/os/save_lock.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

const OpenOptions kTetris{.wildcards = {{"GAME", "tetris"}, {"CORE", "base"}}};

struct Shelf : Sandbox {
  Shelf() {
    write("s.slang", Shader{.header = "#pragma parameter A \"A\" 1 0 9 1\n"
                                      "#pragma parameter B \"B\" 2 0 9 1"});
    write("t.slang", Shader{.header = "#pragma parameter C \"C\" 3 0 9 1"});
    write("art/plain.png", "");
    write("art/tetris.png", "");
    write("base.slangp",
          "shaders = 1\nshader0 = s.slang\ntextures = T\nT = art/plain.png\nB = 5\n");
  }

  Preset with(std::string_view name, const char* parameter, float value) const {
    Preset preset = must(open(name, kTetris));
    must(preset.set_parameter(parameter, value));
    return preset;
  }
  Result<SaveForm> save(const Preset& preset, std::string_view name,
                        SaveForm form = SaveForm::Simple) const {
    return context.save(preset, path(name), form);
  }
  /// Returns what `text` becomes when it is opened, and saved over itself with one value set.
  std::string tuned(std::string_view text, const char* parameter, float value) const {
    write("mine.slangp", text);
    must(save(with("mine.slangp", parameter, value), "mine.slangp"));
    return read("mine.slangp");
  }

  Context context = uncached_context();
};

TEST_CASE("Saving a value over a file changes nothing but that value", "[presets]") {
  const Shelf box;
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {"# Mine\n#reference $CORE$.slangp\nT = \"art/$GAME$.png\"\nOLD = 1\n",
       "# Mine\n#reference $CORE$.slangp\nT = \"art/$GAME$.png\"\nOLD = 1\nA = \"7.000000\"\n"},
      {"#reference base.slangp\n\t A  =  3 # soft\n\nB = \"4\"\nA = 8",
       "#reference base.slangp\n\t A  =  7.000000 # soft\n\nB = \"4\"\nA = 8"},
      {"#reference base.slangp\nA=\"3\";\n", "#reference base.slangp\nA=\"7.000000\";\n"},
      {"#reference base.slangp\nA = 3// soft\n", "#reference base.slangp\nA = 7.000000 // soft\n"},
      {"#reference base.slangp\nA = 3/*soft*/\n",
       "#reference base.slangp\nA = 7.000000 /*soft*/\n"},
      {"#reference base.slangp\nA = 3;soft\n", "#reference base.slangp\nA = 7.000000 ;soft\n"},
      {"#reference base.slangp\nA =\n", "#reference base.slangp\nA =7.000000\n"},
      {"\xef\xbb\xbf# One\r\n#reference base.slangp\r\n# Two",
       "\xef\xbb\xbf# One\r\n#reference base.slangp\r\n# Two\r\nA = \"7.000000\"\r\n"},
      {"# Caf\xe9\n#reference base.slangp\nA = 3 # \xa9\n",
       "# Caf\xe9\n#reference base.slangp\nA = 7.000000 # \xa9\n"},
      {"shader0 = .\\s.slang\nA = 3\nscale0 = 2\nshaders = 1\n",
       "shader0 = .\\s.slang\nA = 7.000000\nscale0 = 2\nshaders = 1\n"},
  }));
  CHECK(box.tuned(before, "A", 7) == after);
  CHECK(box.tuned(after, "A", 7) == after);
}

TEST_CASE("Other files of values stay in use, and unchanged", "[presets]") {
  const Shelf box;
  box.write("v.params", "A = 3\nB = 4\n");
  CHECK(box.tuned("#reference base.slangp\n#reference v.params\n", "A", 7) ==
        "#reference base.slangp\n#reference v.params\nA = \"7.000000\"\n");
  CHECK(refusal(box.save(box.with("mine.slangp", "A", 8), "v.params")).code == "cannot-save");
  CHECK(box.tuned("#reference base.slangp\n#include v.params\n", "A", 7) ==
        "#reference base.slangp\nA = \"7.000000\"\n#include v.params\n");
  CHECK(refusal(box.save(box.with("mine.slangp", "A", 8), "v.params")).code == "cannot-save");
  CHECK(box.read("v.params") == "A = 3\nB = 4\n");
}

TEST_CASE("A value that is back at its base's loses its lines, but not its comment", "[presets]") {
  const Shelf box;
  CHECK(box.tuned("#reference base.slangp\nB = 6 # dim\nA = 3\nB = 7\n", "B", 5) ==
        "#reference base.slangp\n# dim\nA = 3\n");
  CHECK(box.tuned("#reference base.slangp\r\nB = \"6\" ; too dim\r\nB = \"7\";\r\n", "B", 5) ==
        "#reference base.slangp\r\n# ; too dim\r\n");
}

TEST_CASE("A changed pass changes only its own lines", "[presets]") {
  const Shelf box;
  box.write("tetris.slang", Shader{});
  box.write("mine.slangp",
            "# Two passes\nshaders = 1\nshader0 = $GAME$.slang\nfilter_linear0 = 1\n"
            "scale_type0 = source\nscale0 = 2 # sharp\nalias1 = Unused\n");
  Preset mine = must(box.open("mine.slangp", kTetris));
  SECTION("a setting") {
    mine.passes[0].settings.filter = Filter::Nearest;
    mine.passes[0].settings.scale_x.value = mine.passes[0].settings.scale_y.value = 3;
    must(box.save(mine, "mine.slangp"));
    CHECK(box.read("mine.slangp") ==
          "# Two passes\nshaders = 1\nshader0 = $GAME$.slang\nfilter_linear0 = false\n"
          "scale_type0 = source\nscale0 = 3.000000 # sharp\nalias1 = Unused\n");
  }
  SECTION("a pass before it") {
    const Preset both = must(box.context.combine(must(box.open("t.slang")), mine));
    must(box.save(both, "mine.slangp"));
    CHECK(box.read("mine.slangp").starts_with("# Two passes\nshaders = 2\nshader0 = t.slang\n"));
    CHECK(contains(box.read("mine.slangp"), "shader1 = \"$GAME$.slang\""));
    CHECK(must(box.open("mine.slangp", kTetris)).passes == both.passes);
  }
}

TEST_CASE("A simple preset that becomes a full one keeps its own lines", "[presets]") {
  const Shelf box;
  box.write("mine.slangp", "#reference base.slangp\n# Art\nT = art/$GAME$.png\nshader0 = junk\n");
  CHECK(must(box.save(box.with("mine.slangp", "A", 7), "mine.slangp", SaveForm::Full)) ==
        SaveForm::Full);
  CHECK(box.read("mine.slangp").starts_with("# Art\nT = art/$GAME$.png\nshaders = \"1\"\n"));
  std::filesystem::remove(box.path("base.slangp"));
  const Preset again = must(box.open("mine.slangp", kTetris));
  CHECK(std::pair(again.parameters[0].value, again.parameters[1].value) == std::pair(7.F, 5.F));
}

TEST_CASE("A file that takes in its base's passes goes on following the game", "[presets]") {
  const Shelf box;
  for (const char* name : {"tetris.slang", "doom.slang"}) box.write(name, Shader{});
  box.write("art/doom.png", "");
  box.write("base.slangp", "shaders = 1\nshader0 = $GAME$.slang\ntextures = T\nT = art/$GAME$.png");
  box.write("own/mine.slangp", "#reference ../base.slangp\n");
  Preset mine = must(box.open("own/mine.slangp", kTetris));
  if (GENERATE(false, true)) mine = must(box.context.combine(mine, must(box.open("t.slang"))));
  must(box.save(mine, "own/mine.slangp", SaveForm::Full));
  std::filesystem::remove(box.path("base.slangp"));
  const Preset doom = must(box.open("own/mine.slangp", {.wildcards = {{"GAME", "doom"}}}));
  CHECK(doom.passes.at(0).path == box.path("doom.slang"));
  CHECK(doom.textures.at(0).path == box.path("art/doom.png"));
}

TEST_CASE("Saving one preset over another leaves only the comments of that one", "[presets]") {
  const Shelf box;
  box.write("game.slangp", "# For Tetris\r\nshaders = 1\r\nshader0 = t.slang\r\nC = 4\r\n");
  CHECK(must(box.save(box.with("base.slangp", "A", 7), "game.slangp")) == SaveForm::Simple);
  CHECK(box.read("game.slangp") ==
        "# For Tetris\r\n#reference \"base.slangp\"\r\nA = \"7.000000\"\r\n");
}

TEST_CASE("Several presets may be saved over one file in turn", "[presets]") {
  const Shelf box;
  const Preset presets[] = {box.with("base.slangp", "A", 7), box.with("base.slangp", "B", 8)};
  for (const int turn : {0, 1, 0}) {
    must(box.save(presets[turn], "now.slangp"));
    CHECK(must(box.open("now.slangp")).parameters == presets[turn].parameters);
  }
}

TEST_CASE("An edit that was made after opening stays, or the save is refused", "[presets]") {
  const Shelf box;
  box.write("mine.slangp", "#reference base.slangp\n");
  Preset mine = box.with("mine.slangp", "A", 7);

  SECTION("an edit of another value outlasts every later save") {
    box.write("mine.slangp", "#reference base.slangp\nB = 8\nT = art/tetris.png\n");
    for (const float value : {7.F, 6.F}) {
      must(mine.set_parameter("A", value));
      must(box.save(mine, "mine.slangp"));
    }
    CHECK(box.read("mine.slangp") ==
          "#reference base.slangp\nB = 8\nT = art/tetris.png\nA = \"6.000000\"\n");
    must(mine.set_parameter("B", 9));
    CHECK(refusal(box.save(mine, "mine.slangp")).location == Location{box.path("mine.slangp"), 2});
  }
  SECTION("an edit of the base is not hidden") {
    box.write("base.slangp", "shaders = 1\nshader0 = s.slang\nfilter_linear0 = true\nB = 8\n");
    must(box.save(mine, "mine.slangp"));
    CHECK(box.read("mine.slangp") == "#reference base.slangp\nA = \"7.000000\"\n");
  }
  SECTION("an edit that cannot stay") {
    const auto [name, edit] = GENERATE(table<std::string, std::string>(
        {{"mine.slangp", "#reference base.slangp\nA = 8\n"},
         {"mine.slangp", "#reference half-typ"},
         {"mine.slangp", "shaders = 1\nshader0 = t.slang\n"},
         {"base.slangp", "shaders = 1\nshader0 = s.slang\nB = 8\n"}}));
    box.write(name, edit);
    CHECK(refusal(box.save(mine, name)).code == "file-changed");
    CHECK(box.read(name) == edit);
  }
}

TEST_CASE("Presets that save one file at the same time keep each other's values", "[presets]") {
  const Shelf box;
  box.write("mine.slangp", "#reference base.slangp\n");
  for (const float value : {3.F, 4.F, 6.F, 7.F, 8.F, 9.F}) {
    const Preset first = box.with("mine.slangp", "A", value);
    const Preset second = box.with("mine.slangp", "B", value);
    auto other = std::async(std::launch::async, [&] { return box.save(first, "mine.slangp"); });
    must(box.save(second, "mine.slangp"));
    must(other.get());
    const Preset saved = must(box.open("mine.slangp"));
    for (const Parameter& each : saved.parameters) CHECK(each.value == value);
  }
}

TEST_CASE("A lock that is held too long is given up, and one that is released is free", "[core]") {
  const Sandbox box;
  const auto is_free = [&] {
    const auto take = [&] { return os::SaveLock::take(box.path("p.slangp"), {}) != nullptr; };
    return std::async(std::launch::async, take).get();
  };
  auto held = os::SaveLock::take(box.path("p.slangp"), {});
  CHECK_FALSE(is_free());
  held.reset();
  CHECK(is_free());
}

TEST_CASE("A preset is saved under a name that leaves no room for a suffix", "[presets]") {
  const Shelf box;
  const std::string name = repeated("ゲ", 80) + ".slangp";
  must(box.save(box.with("base.slangp", "A", 7), name));
  CHECK(must(box.open(name)).parameters[0].value == 7);
}

TEST_CASE("A preset's own earlier saves are not taken for edits", "[presets]") {
  const Shelf box;
  const bool is_stored_by_host = GENERATE(false, true);
  Preset mine = must(box.context.open(box.write("mine.slangp", "#reference base.slangp\nA = 3\n")));
  for (const float value : {7.F, 8.F, 3.F}) {
    must(mine.set_parameter("A", value));
    if (is_stored_by_host) {
      box.write("mine.slangp", must(box.context.save_text(mine, mine.path)));
    } else {
      must(box.save(mine, "mine.slangp"));
    }
    CHECK(must(box.open("mine.slangp")).parameters[0].value == value);
  }
}

TEST_CASE("Values are saved while a shader is missing, or the file itself", "[presets]") {
  const Shelf box;
  box.write("mine.slangp", "#reference base.slangp\nT = art/tetris.png\n");
  const Preset mine = box.with("mine.slangp", "A", 7);
  std::filesystem::remove(box.path("s.slang"));
  must(box.save(mine, "mine.slangp"));
  CHECK(box.read("mine.slangp") ==
        "#reference base.slangp\nT = art/tetris.png\nA = \"7.000000\"\n");
  std::filesystem::remove(box.path("mine.slangp"));
  must(box.save(mine, "mine.slangp"));
  CHECK(box.read("mine.slangp") ==
        "#reference \"base.slangp\"\nT = \"art/tetris.png\"\n\nA = \"7.000000\"\n");
}

TEST_CASE("A new file refers past the files that hold values alone", "[presets]") {
  const Shelf box;
  const auto copy_of = [&](std::string_view text) {
    box.write("games/one.slangp", text);
    return must(box.context.save_text(box.with("games/one.slangp", "A", 7),
                                      box.path("games/new/two.slangp")));
  };
  box.write("games/zero.slangp", "#reference ../base.slangp\nB = 6\n");
  CHECK(copy_of("#reference zero.slangp\nA = 3\n") ==
        "#reference \"../../base.slangp\"\n\nA = \"7.000000\"\nB = \"6.000000\"\n");
  CHECK(copy_of("#reference ../$CORE$.slangp\n") ==
        "#reference \"../../$CORE$.slangp\"\n\nA = \"7.000000\"\n");
  CHECK(copy_of("#reference zero.slangp\nT = ../art/$GAME$.png\n") ==
        "#reference \"../one.slangp\"\n\nA = \"7.000000\"\n");
}

TEST_CASE("The save command edits a file in place", "[cli]") {
  const Shelf box;
  box.write("mine.slangp", "#reference base.slangp\nT = art/$GAME$.png # Bezel\n");
  CHECK(box.run("halation save mine.slangp --wildcard GAME=tetris --set B=6 --out mine.slangp")
            .status == 0);
  CHECK(box.read("mine.slangp") ==
        "#reference base.slangp\nT = art/$GAME$.png # Bezel\nB = \"6.000000\"\n");
}

}  // namespace
}  // namespace halation::test
