// Includes and pragmas.
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

Result<Preset> with_header(const Sandbox& box, const std::string& header) {
  box.write_preset({{.header = header}});
  return box.open();
}

TEST_CASE("Parameters are read as RetroArch reads them", "[presets]") {
  const Sandbox box;
  const auto parameter = [&](const std::string& rest) {
    return must(with_header(box, "#pragma parameter " + rest)).parameters.at(0);
  };
  CHECK(parameter("A \"Two words\" 1 -2 3.5 0.25\r") ==
        Parameter{"A", "Two words", 1, 1, -2, 3.5F, 0.25F});
  CHECK(parameter("A \"\" 1 0 20").step == 2);
  CHECK(parameter("A \"\" 1 0 20 0").step == 0);
  CHECK(parameter("A \"\" 1 0 2 0.5f // junk").step == 0.5F);
  CHECK(parameter("A \"\" 1 0 2.0, 0.5").step == 0.2F);
  CHECK(parameter("--title-- \"\" 0 0 0 0").name == "--title--");
  CHECK(parameter("A \"Caf\xe9 \x96 50\x80\" 0 0 1").label == "Café – 50€");
  CHECK(parameter("A \"" + repeated("long ", 30) + "\" 0 0 1").label.size() == 150);
}

TEST_CASE("Directives count at column 0, even in comments and inactive blocks", "[presets]") {
  const Sandbox box;
  box.write("inner.inc", "#pragma parameter C \"\" 0 0 1");
  const Preset preset = must(
      with_header(box,
                  "/*\n#pragma parameter A \"\" 0 0 1\n*/\n#if 0\n#pragma parameter B \"\" 0 0 1\n"
                  "#include \"inner.inc\" // text\n#endif\n #pragma parameter D \"\" 0 0 "
                  "1\n#pragma alias E\n#pragma name Mine\r\n#pragma format R16_SFLOAT "));
  REQUIRE(preset.parameters.size() == 3);
  CHECK(preset.parameters[2].name == "C");
  CHECK(preset.passes[0].name == "Mine");
  CHECK(preset.passes[0].format == Format::R16_SFLOAT);
  CHECK(box.check().ok);
  CHECK(codes_of(preset.warnings) == std::vector<std::string>{"skipped-line"});
  CHECK(must(with_header(box, "#pragma parameter A \"\" 1 0 1,5 0.1")).warnings.at(0).code ==
        "misread-value");
}

TEST_CASE("An alias wins over #pragma name, unless it is empty", "[presets]") {
  const Sandbox box;
  box.write_preset({{.header = "#pragma name A"}, {.header = "#pragma name B"}},
                   "alias0 = Alias\nalias1 = \"\"");
  const Preset preset = must(box.open());
  CHECK(preset.passes[0].name == "Alias");
  CHECK(preset.passes[1].name == "B");
}

TEST_CASE("Forty passes give one entry a name, in first-seen order", "[presets]") {
  const Sandbox box;
  box.write("shared.inc", "#pragma parameter Z \"\" 0 0 1\n#pragma parameter A \"\" 0 0 1\n");
  std::vector<Shader> passes(40,
                             {.header = "#include \"shared.inc\"\n#pragma parameter M \"\" 0 0 1"});
  box.write_preset(passes);
  const auto parameters = must(box.open()).parameters;
  REQUIRE(parameters.size() == 3);
  CHECK(parameters[0].name + parameters[1].name + parameters[2].name == "ZAM");

  passes[39].header = "#pragma parameter A \"\" 0 0 2";
  box.write_preset(passes);
  const Diagnostic conflict = refusal(box.open());
  CHECK(conflict.location == Location{box.path("39.slang"), 2});
  CHECK(conflict.pass == 39);
  CHECK(contains(conflict.message, box.path("shared.inc:2")));
}

TEST_CASE("A bad directive is an error at its line", "[presets]") {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"\n#pragma parameter A \"\" 1.0f 0 1", "bad-pragma", "minimum"},
      {"\n#pragma parameter A “Label” 1 0 1", "bad-pragma", "straight quotes"},
      {"\n#pragma parameter A \"\" 0,5 0 1", "bad-pragma", "no comma"},
      {"#pragma name A\n#pragma name B", "bad-pragma", "already named"},
      {"#pragma format R8_UNORM\n#pragma format R8_UNORM", "bad-pragma", "already has a format"},
      {"\n#pragma format R16G16B16A16_FLOAT", "bad-pragma", "did you mean 'R16G16B16A16_SFLOAT'"},
      {"\n#pragma stage geometry", "bad-pragma", "'vertex' or 'fragment'"},
      {"\n#include <angled.h>", "bad-include", "quotes"},
      {"\n#include \"comon.inc\"", "file-not-found", "did you mean 'common.inc'"}};
  const Sandbox box;
  box.write("common.inc", "");
  for (const auto& [header, code, part] : cases) {
    const Diagnostic error = refusal(with_header(box, header));
    INFO(to_string(error));
    CHECK(error.code == code);
    CHECK(error.location == Location{box.path("0.slang"), 3});
    CHECK(contains(error.message, part));
  }
  box.write("0.slang", "// A title\n" + Shader{}.text());
  CHECK(refusal(box.open()).code == "no-version");
  box.write("0.slang", "#version 450\n#pragma stage vertex\n");
  CHECK(contains(refusal(box.open()).message, "#pragma stage fragment"));
}

TEST_CASE("An include cycle is shown line by line", "[presets]") {
  const Sandbox box;
  box.write("a.inc", "#include \"b.inc\"");
  box.write("b.inc", "\n#include \"a.inc\"");
  const Diagnostic cycle = refusal(with_header(box, "#include \"a.inc\""));
  CHECK(cycle.code == "include-cycle");
  CHECK(cycle.location == Location{box.path("b.inc"), 2});
  CHECK(cycle.chain == std::vector<Location>{{box.path("a.inc"), 1}, {box.path("0.slang"), 2}});
}

TEST_CASE("Includes may be optional, empty, repeated, or written for Windows", "[presets]") {
  const Sandbox box;
  box.write("Sub/empty.inc", "");
  box.write("Sub/add.inc", "// caf\xe9\r\ntotal += 1.0;");
  box.write("stage.inc", "#pragma stage vertex \nfloat only_vertex;\n#pragma stage fragment\n");
  const Compiled compiled = must(
      box.load({{.main = "float total = 0.0;\n#include \"sub\\ADD.inc\"\n#include "
                         "\"Sub/add.inc\"\nFragColor = vec4(total);",
                 .declarations = "#pragma include_optional \"absent.inc\"\n#include "
                                 "\"Sub/empty.inc\"\n#include \"stage.inc\"\nint only_vertex;"}},
               "", Glsl{}));
  const std::string& code = compiled.passes[0].program->fragment.code;
  CHECK(code.find("+= 1.0") != code.rfind("+= 1.0"));
  CHECK(codes_of(compiled.preset.warnings) ==
        std::vector<std::string>{"not-in-retroarch", "not-in-retroarch", "windows-only-path",
                                 "windows-only-path"});
}

TEST_CASE("A GLSL error three includes deep is at the author's line", "[presets]") {
  const Sandbox box;
  box.write("a.inc", "\n#include \"sub/b.inc\"\n");
  box.write("sub/b.inc",
            "#if 0\n#include \"../filler.inc\"\n#endif\n#line 500\n#include \"c.inc\"\n");
  box.write("filler.inc", "one\ntwo\nthree");
  box.write(
      "sub/c.inc",
      "#define TWO \\\r\n 2.0\r\nfloat strength = TWO;\r\nfloat glow() { return strenght; }\r\n");
  const Diagnostic error = refusal(
      box.load({{}, {.main = "FragColor = vec4(glow());", .header = "#include \"a.inc\""}}));
  CHECK(
      to_string(error) ==
      fmt::format("{0}/sub/c.inc:4: error: 'strenght': undeclared identifier; did you mean "
                  "'strength'? [glsl-error]\n"
                  "     4 | float glow() {{ return strenght; }}\n"
                  "  from {0}/sub/b.inc:5\n  from {0}/a.inc:2\n  from {0}/1.slang:2\n  in pass 1\n",
                  box.path()));
}

}  // namespace
}  // namespace halation::test
