// The manual's examples run as they are printed, and its links lead somewhere.
#include <algorithm>

#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "presets/vocabulary.hpp"
#include "reflect/builtins.hpp"
#include "tests/support/player_stage.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

std::vector<std::string> pages() {
  std::vector<std::string> paths{source_path("README.md")};
  for (const std::string& name : must(os::native_files()->list(source_path("docs")))) {
    if (name.ends_with(".md")) paths.push_back(source_path("docs/" + name));
  }
  return paths;
}

std::vector<std::string> blocks_in(std::string_view language,
                                   const std::vector<std::string>& paths = pages()) {
  std::vector<std::string> blocks;
  for (const std::string& page : paths) {
    const std::string text = must(os::native_files()->read(page));
    bool is_inside = false;
    for (Lines lines(text); lines.next();) {
      std::string_view line = lines.text();
      if (consume(line, "```")) {
        is_inside = line == language;
        if (is_inside) blocks.emplace_back();
      } else if (is_inside) {
        blocks.back().append(line).append("\n");
      }
    }
  }
  return blocks;
}

// The example preset, under every name that the manual gives a reader's own files.
struct Reader : Sandbox {
  Reader() {
    const CommandResult result = run(fmt::format(R"(set -e; ln -s '{}' build; cp -r '{}' examples
      stand_in() {{ mkdir -p "$1"; cp -r examples/crt/shaders examples/crt/*.png "$1"; cp examples/crt/crt.slangp "$1/$2"; }}
      stand_in slang-shaders/crt crt-royale.slangp; stand_in shaders/handheld lcd3x.slangp; stand_in . crt.slangp
      cp scene.png game.png)",
                                                 build_path(""), source_path("examples")));
    REQUIRE(result.status == 0);
    // The tutorial's files are blocks that have a name after their language.
    for (const std::string name :
         {"quad.inc", "bright.slang", "blur.slang", "screen.slang", "glow.slangp"})
      write(name, blocks_in((name.ends_with(".slangp") ? "ini " : "glsl ") + name).at(0));
  }

  void check_runs(const std::string& command) const {
    const CommandResult result = run(command);
    INFO(command << "\n" << result.err);
    CHECK(result.status == 0);
  }
};

TEST_CASE("The manual's commands run", "[manual]") {
  const Reader reader;
  int count = 0;
  for (const std::string& block : blocks_in("sh")) {
    for (const std::string_view line : split(block, '\n')) {
      if (!line.starts_with("halation ") && !line.starts_with("build/bin/halation ")) continue;
      reader.check_runs(std::string(line));
      ++count;
    }
  }
  CHECK(count >= 6);
}

bool is_integration(const std::string& block) { return contains(block, "\"emulator.h\""); }

std::string integration_in(const std::string& page) {
  const std::vector<std::string> blocks = blocks_in("c", {source_path(page)});
  REQUIRE(std::ranges::count_if(blocks, is_integration) == 1);
  return *std::ranges::find_if(blocks, is_integration);
}

// Returns the example in the header's opening comment, which is the only text indented this far.
std::string integration_in_header() {
  const std::string header = must(os::native_files()->read(source_path("capi/include/halation.h")));
  std::string example;
  for (Lines lines(header); lines.next() && lines.text() != " */";) {
    std::string_view line = lines.text();
    if (consume(line, " *     ")) example.append(line).append("\n");
  }
  return example;
}

// Links an integration with emulator.c, runs it, and returns what it printed.
std::string play(const Sandbox& box, const std::string& integration) {
  box.write("play.c", integration);
  const CommandResult result = box.run(
      fmt::format("cc -std=c99 -Wall -Werror play.c '{0}/emulator.c' -I'{0}' -I'{1}' -L'{2}' "
                  "-lhalation -lEGL -lGL -o play && LD_LIBRARY_PATH='{2}' timeout 60 ./play",
                  source_path("tests/manual"), source_path("capi/include"), build_path("lib")));
  INFO(integration << result.err);
  REQUIRE(result.status == 0);
  return result.out;
}

TEST_CASE("The first examples of the README and of halation.h draw a preset", "[manual]") {
  const Sandbox box;
  box.write("grey.slang", Shader{.main = "FragColor = vec4(50.0 / 255.0);"}.text());
  box.write("crt.slangp", "shaders = 1\nshader0 = grey.slang\n");
  CHECK(play(box, integration_in("README.md")) == "50");
  CHECK(play(box, integration_in_header()) == "50");
}

TEST_CASE("The player's example switches, moves a slider and saves", "[manual]") {
  const std::string integration = integration_in("docs/player.md");
  CHECK(std::ranges::count(integration, '\n') < 25);

  const Sandbox box;
  box.write("first.slang", Shader{.main = "FragColor = vec4(50.0 / 255.0);"}.text());
  box.write("second.slang", tinted(1).text());
  CHECK(play(box, integration) == "100 50 10 30 ");
  CHECK(box.run("grep RED saved.slangp").out == "RED = \"30.000000\"\n");
}

TEST_CASE("The manual shades an RGB565 buffer in under 12 lines", "[manual]") {
  const std::string lines = blocks_in("c pixels").at(0);
  CHECK(std::ranges::count(lines, '\n') < 12);
  const Sandbox box;
  box.write("dim.slang", Shader{.main = "FragColor = texture(Source, uv).bgra * 0.2;"}.text());
  box.write("crt.slangp", "shaders = 1\nshader0 = dim.slang\n");
  CHECK(play(box, fmt::format(R"(#include <stdio.h>
#include "emulator.h"
static uint16_t game[224 * 256];
static uint32_t screen[896 * 1024];
void play(void) {{
  game[224 * 256 - 1] = 0xf800;
  {}
  printf("%x %x", screen[0], screen[896 * 1024 - 1]);
  halation_player_free(player);
  halation_context_free(context);
}})",
                              lines)) == "ff000000 ff000033");
}

TEST_CASE("The recipes in C compile", "[manual]") {
  const Sandbox box;
  std::string program = R"(#include <SDL.h>
#include "emulator.h"
extern SDL_Renderer* renderer;
extern halation_player* player;
extern halation_frame frame;
extern halation_pixel_targets pixels;
extern bool is_rewinding, has_loaded_state;
void play(void) {)";
  const std::vector<std::string> recipes = blocks_in("c recipe");
  CHECK(recipes.size() >= 5);
  for (const std::string& recipe : recipes) program += "{" + recipe + "}";
  box.write("recipes.c", program + "}");
  const CommandResult result = box.run(
      fmt::format("cc -fsyntax-only -Wall -Werror recipes.c $(sdl2-config --cflags) -I'{}' -I'{}'",
                  source_path("tests/manual"), source_path("capi/include")));
  INFO(result.err);
  CHECK(result.status == 0);
}

TEST_CASE("The manual's programs compile and run", "[manual]") {
  const Reader reader;
  reader.check_runs("cmake --install build --prefix prefix");
  for (const auto& [language, compiler] :
       {std::pair{"c", "cc -std=c99"}, {"cpp", "c++ -std=c++20"}}) {
    const std::vector<std::string> programs = blocks_in(language);
    CHECK_FALSE(programs.empty());
    for (const std::string& program : programs) {
      if (is_integration(program)) continue;
      reader.check_runs(
          fmt::format("{} -Wall -Werror '{}' -Iprefix/include -Lbuild/lib -lhalation -o program && "
                      "LD_LIBRARY_PATH=build/lib ./program",
                      compiler, reader.write(fmt::format("program.{}", language), program)));
    }
  }
}

TEST_CASE("The manual names every diagnostic code", "[manual]") {
  const std::string page = must(os::native_files()->read(source_path("docs/command.md")));
  for (const CodeInfo& code : kCodes) {
    INFO(code.name);
    CHECK(contains(page, fmt::format("`{}`", code.name)));
  }
}

TEST_CASE("The tutorial has every key and built-in, and its bug is where it says", "[manual]") {
  const std::string page = must(os::native_files()->read(source_path("docs/writing-shaders.md")));
  for (const char* key : presets::kPassKeys) CHECK(contains(page, fmt::format("`{}N`", key)));
  for (const auto& builtin : reflect::kBuiltinUniforms)
    CHECK(contains(page, fmt::format("`{}`", builtin.name)));
  const CommandResult result =
      Reader().run("halation render glow.slangp --input game.png --passes passes");
  CHECK(contains(result.out, "The first pass to make a NaN is pass 2, screen.slang"));
}

TEST_CASE("Each source file that the manual names exists", "[manual]") {
  const auto files = os::native_files();
  int count = 0;
  for (const std::string& page : pages()) {
    const std::string text = must(files->read(page));
    for (const std::string_view span : split(text, '`')) {
      const std::size_t slash = span.find('/');
      if (slash == std::string_view::npos || contains(span, " ") ||
          !(span.ends_with(".cpp") || span.ends_with(".hpp")))
        continue;
      INFO(page << ": " << span);
      CHECK(files->status(source_path(span)).kind == FileKind::Regular);
      ++count;
    }
  }
  CHECK(count > 20);
}

// Returns the anchors that GitHub makes of a page's headings.
std::vector<std::string> anchors_in(const std::string& text) {
  std::vector<std::string> anchors;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.starts_with('#')) continue;
    std::string& anchor = anchors.emplace_back(fold_case(line.substr(line.find(' ') + 1)));
    std::erase_if(anchor, [](char c) { return !is_word_character(c) && c != ' ' && c != '-'; });
    std::ranges::replace(anchor, ' ', '-');
  }
  return anchors;
}

TEST_CASE("The manual's links lead to files and headings", "[manual]") {
  const auto files = os::native_files();
  for (const std::string& page : pages()) {
    const std::string text = must(files->read(page));
    for (auto at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string link = text.substr(at + 2, text.find(')', at) - at - 2);
      if (link.starts_with("https:")) continue;
      INFO(page << ": " << link);
      const std::size_t hash = link.find('#');
      const std::string target =
          hash == 0 ? page : path::join(path::folder(page), link.substr(0, hash));
      REQUIRE(files->status(target).kind != FileKind::Missing);
      if (hash == std::string::npos) continue;
      CHECK(std::ranges::count(anchors_in(must(files->read(target))), link.substr(hash + 1)) == 1);
    }
  }
}

}  // namespace
}  // namespace halation::test
