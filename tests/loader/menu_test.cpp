// Menus and lists of presets.
#include "halation/player.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

using Rows = std::vector<std::string>;

// Each line is a `#pragma parameter`'s text. The shader reads those whose names start with "u".
Rows menu_for(const Rows& declarations, std::string_view keys = {}) {
  Shader shader{.main = "FragColor = vec4(0);"};
  for (const std::string& line : declarations) {
    const std::string name = line.substr(0, line.find(' '));
    shader.header += fmt::format("#pragma parameter {}\n", line);
    shader.members += fmt::format("float {};", name);
    if (name.starts_with('u')) shader.main += fmt::format("FragColor += {};", name);
  }
  Rows lines;
  for (const MenuEntry& each : menu_of(must(Sandbox().load({shader}, keys)))) {
    constexpr const char* kKinds[] = {"heading", "switch", "integer", "number"};
    lines.push_back(fmt::format("{} '{}' in '{}'{}", kKinds[static_cast<int>(each.kind)],
                                each.label, each.group, each.is_changed ? " changed" : ""));
    CHECK(each.is_used == each.name.starts_with('u'));
  }
  return lines;
}

TEST_CASE("A parameter's kind follows from its range", "[loader]") {
  CHECK(menu_for({R"(u1 "On" 0 0 1 1)", R"(u2 "Mode" 0 -1 3 1)", R"(u3 "Mix" 0 0 1 0.5)",
                  R"(u4 "Odd" 0.5 0.5 4.5 1)", R"(u5 "  " 0 0 0 0)", R"(spare "Spare" 0 0 1 1)"},
                 "u2 = 2") == Rows{"switch 'On' in ''", "integer 'Mode' in '' changed",
                                   "number 'Mix' in ''", "number 'Odd' in ''", "number 'u5' in ''",
                                   "switch 'Spare' in ''"});
}

TEST_CASE("Titles start groups, and other text is a note in them", "[loader]") {
  CHECK(menu_for({R"(a "[ GLOW ]: " 0 0 1 1)", R"(u1 "      Glow   Size (px) " 2 0 9 1)",
                  R"(b "INFO: Needs a mask" 0 0 1 1)", R"(f "Or not" 0 0 0 1)",
                  R"(u2 "   [Old] Gain [dB]" 0 0 1 0.1)", R"(c " " 0 0 0.001 0.001)",
                  R"(d "=== Mask ===" 0 0 0.001 0.001)", R"(u3 "[ Mask ]" 0 0 1 1)",
                  R"(e "-------" 0 0 0 1)", R"(u4 "Last" 0 0 1 1)"}) ==
        Rows{"heading 'GLOW' in ''", "integer 'Glow Size (px)' in 'a'",
             "heading 'INFO: Needs a mask' in 'a'", "heading 'Or not' in 'a'",
             "number '[Old] Gain [dB]' in 'a'", "heading '' in ''", "heading 'Mask' in ''",
             "switch 'Mask' in 'd'", "heading '' in ''", "switch 'Last' in 'e'"});
}

TEST_CASE("A title's frame may be of any punctuation or symbol", "[loader]") {
  for (const char* title :
       {" ── Tube (old) ── ", "++ Tube (old) +++", "★ Tube (old) ★", "【Tube (old)】",
        " «« Tube (old) »»:", "-=[ Tube (old) ]=-", "► Tube (old) ◄", "* * * Tube (old) * * *",
        "::: Tube (old) :::", "{Tube (old)}", "❄️ Tube (old) ❄️", "╔══ Tube (old) ══╗",
        "-=-= Tube (old) -=-=", "++ Tube (old) --", "+--[ Tube (old) ]--"}) {
    INFO(title);
    CHECK(menu_for({R"(a "[ First ]" 0 0 0 0)", fmt::format(R"(b "{}" 0 0 1 1)", title),
                    R"(u "Gain" 0 0 1 0.1)"}) ==
          Rows{"heading 'First' in ''", "heading 'Tube (old)' in ''", "number 'Gain' in 'b'"});
  }
  for (const std::string label : {"(Old) Gain (dB)", "'Soft' or 'sharp'", "↳ Tilt by 5°",
                                  "-1 .. +1", "(-1: Auto)", "++ Gain (%)"}) {
    CHECK(menu_for({fmt::format(R"(a "{}" 0 0 1 1)", label)}) ==
          Rows{fmt::format("switch '{}' in ''", label)});
  }
}

TEST_CASE("A gap takes its title from the switch that stands over its settings", "[loader]") {
  CHECK(menu_for({R"(a " " 0 0 0 1)", R"(u1 "★ Halo ==>" 0 0 1 1)", R"(u2 "    . Gain" 0 0 1 0.1)",
                  R"(b "    -1=auto" 0 0 0 1)", R"(e " " 0 0 0 1)", R"(u4 "  ★ Size" 0 0 2 1)",
                  R"(c " " 0 0 0 1)", R"(u3 "★ Tate" 0 0 2 1)", R"(d " " 0 0 0 1)"}) ==
        Rows{"heading 'Halo' in ''", "switch 'Halo' in 'a'", "number 'Gain' in 'a'",
             "heading '-1=auto' in 'a'", "heading '' in 'a'", "integer 'Size' in 'a'",
             "heading '' in ''", "integer 'Tate' in 'c'", "heading '' in ''"});
}

TEST_CASE("A folder's presets are listed without compiling", "[loader]") {
  const Sandbox box;
  box.write("s/plain.slang",
            Shader{.main = "not GLSL // CurrentSubFrame", .members = "uint CurrentSubFrame;"});
  box.write("s/bfi.slang", Shader{.main = "FragColor = vec4(CurrentSubFrame);",
                                  .members = "uint CurrentSubFrame;"});
  box.write("s/hdr.slang", Shader{.header = "#pragma format A2B10G10R10_UNORM_PACK32"});
  box.write("s/a/bfi.slangp", "shaders = 2\nshader0 = ../plain.slang\nshader1 = ../bfi.slang");
  box.write("s/broken.slangp", "shaders = 1\nshader0 = none.slang");
  box.write("s/hdr.slangp", "shaders = 2\nshader0 = plain.slang\nshader1 = hdr.slang");
  const Context context = box.cached_context();
  const auto list = must(list_presets(context, box.path("s")));
  REQUIRE(list.size() == 3);
  const auto facts = [](const PresetSummary& each) {
    return std::tuple(each.name, each.pass_count, each.color_space, each.uses_subframes);
  };
  CHECK(facts(list[0]) == std::tuple("a/bfi", 2U, ColorSpace::Sdr, true));
  CHECK(list[1].error.value().code == "file-not-found");
  CHECK(facts(list[2]) == std::tuple("hdr", 2U, ColorSpace::Hdr10, false));
  CHECK(list[2].path == box.path("s/hdr.slangp"));
  CHECK_FALSE(box.exists("cache"));
  CHECK(refusal(list_presets(context, box.path("s/hdr.slangp"))).code == "file-not-found");
}

}  // namespace
}  // namespace halation::test
