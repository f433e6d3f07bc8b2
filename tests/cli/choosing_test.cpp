// `gallery` and `diff`.
#include "cli/diff/matching.hpp"
#include "cli/gallery/page.hpp"
#include "core/files/path.hpp"
#include "tests/cli/rendering.hpp"

namespace halation::test {
namespace {

TEST_CASE("A gallery goes on past a broken preset, keeps text as text, and resumes", "[cli][gpu]") {
  SKIP_IF(is_under_qemu(), "a program under qemu cannot start itself again");
  const Rendering box;
  box.write("all/grey.slang", Shader{.main = "FragColor = vec4(P);",
                                     .members = "float P;",
                                     .header = "#pragma parameter P \"<img src=x>Glow\" 0.4 0 1"});
  box.write("all/wrong.slang", Shader{.main = "FragColor = nothing;"});
  box.write("all/a.slangp", "shaders = 1\nshader0 = wrong.slang");
  box.write("all/b.slangp", "shaders = 1\nshader0 = missing.slang");
  box.write("all/c & 'd'.slangp", "shaders = 2\nshader0 = grey.slang\nshader1 = grey.slang");
  const std::string command = "timeout 200 halation gallery all --input in.png --out 'my page'";
  const CommandResult first = box.run(command);
  CHECK(first.status == 1);
  CHECK(contains(first.out, "1 of 3 presets"));
  const std::string page = box.read("my page/index.html");
  for (const char* part : {"c &#38; &#39;d&#39;.slangp", "img src=x&#62;Glow", "2 passes",
                           "cost 1.0", "undeclared", "missing.slang"})
    CHECK(contains(page, part));
  CHECK_FALSE(contains(page, "<img src=x"));
  CHECK_FALSE(contains(page, box.path()));

  const std::size_t link = page.find("pictures/");
  const std::string picture = "my page/" + page.substr(link, page.find('"', link) - link);
  CHECK(box.red_of(picture) == 102);
  CHECK(contains(box.run(command).out, "1 kept"));
  box.write("all/c & 'd'.slangp", "shaders = 1\nshader0 = grey.slang\nP = 0.2");
  CHECK(contains(box.run(command).out, "0 kept"));
  CHECK(box.red_of(picture) == 51);
  CHECK(contains(box.output_of(command + " --size 4x4 --exclude '?.slangp'"), "0 kept"));

  box.write("my page/index.html", "My own page");
  CHECK(contains(box.run(command).err, "not a gallery"));
  CHECK(box.read("my page/index.html") == "My own page");
}

TEST_CASE("A gallery gives up on a preset that takes too long", "[cli][gpu]") {
  SKIP_IF(is_under_qemu(), "a program under qemu cannot start itself again");
  const Rendering box;
  box.write_preset({{.main = "vec2 p = uv; for (int i = 0; i < 60000; ++i) p = sin(p.yx + i); "
                             "FragColor = p.xyxy;"}});
  const std::string command =
      "timeout 60 halation gallery p.slangp --input in.png --out g --size 4000x4000 --time-limit 1";
  CHECK(box.run(command).status == 1);
  CHECK(contains(box.read("g/index.html"), "not drawn within 1 second"));
  CHECK(contains(box.run(command).out, "1 kept"));
}

TEST_CASE("A gallery's page names no folder above the presets", "[cli][gpu]") {
  const Rendering box;
  const auto write = [&](const char* name, const std::string& shader) {
    box.write(fmt::format("Ann's secret/{}.slangp", name),
              fmt::format("shaders = 1\nshader0 = \"{}\"", shader));
  };
  write("crt/up", "../stock.slang");
  write("crt/deep/far", "../../../elsewhere/x.slang");
  write("crt/whole", box.path("Ann's secret/none/y.slang"));
  write("secret too/lcd/near", "z.slang");
  for (const char* folders : {"A*/crt", "A*/crt A*/s*/lcd"}) {
    CHECK(box.run(fmt::format("halation gallery {} --input in.png --out g", folders)).status == 1);
    const std::string page = box.read("g/index.html");
    INFO(page.substr(page.find("<main>")));
    for (const char* part : {"stock.slang", "deep/far.slangp", "x.slang", "y.slang"})
      CHECK(contains(page, part));
    CHECK_FALSE(contains(page, "secret"));
    CHECK_FALSE(contains(page, path::name(path::normalize(box.path()))));
  }
}

TEST_CASE("A gallery draws each preset of a pack, and no file of values", "[cli][gpu]") {
  SKIP_IF(is_under_qemu(), "a program under qemu cannot start itself again");
  const Rendering box;
  box.write("all/s.slang", Shader{.main = "FragColor = vec4(P);",
                                  .members = "float P;",
                                  .header = "#pragma parameter P \"P\" 0.4 0 1"});
  box.write("all/base.slangp", "shaders = 1\nshader0 = s.slang");
  box.write("all/values.slangp", "P = 0.2");
  box.write("all/dim.slangp", "#reference base.slangp\n#reference values.slangp");
  const std::string gallery = "timeout 200 halation gallery --input in.png --out g ";
  CHECK(contains(box.output_of(gallery + "all"), "2 of 2 presets"));
  CHECK(contains(box.output_of("halation pack all --target spirv,glsl:330,hlsl --out two.halpack"),
                 "2 presets"));
  box.output_of(gallery + "two.halpack");
  const std::string page = box.read("g/index.html");
  for (const auto& [entry, red] : {std::pair{"base", 102}, {"dim", 51}}) {
    const std::size_t name = page.find(fmt::format("two.halpack({}.slangp)", entry));
    REQUIRE(name != std::string::npos);
    const std::size_t link = page.find("pictures/", page.rfind("<article", name));
    CHECK(box.red_of("g/" + page.substr(link, page.find('"', link) - link)) == red);
  }
}

TEST_CASE("The work on a gallery's page and on a diff grows in step with the input", "[cli]") {
  const auto cards_written = [](std::size_t cards) {
    std::size_t written = 0;
    for (std::size_t drawn = 1; drawn <= cards; ++drawn)
      written += cli::is_page_due(drawn, cards) ? cards : 0;
    return written;
  };
  CHECK(cards_written(3) == 9);
  CHECK(cards_written(5000) < 12 * cards_written(500));

  const auto names_read = [](std::size_t count) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < count; ++i) names.push_back(std::to_string(i));
    std::size_t reads = 0;
    const auto matches = cli::match_by_name(
        names, {names.rbegin(), names.rend()},
        [&](const std::string& name) { return ++reads, std::string_view(name); });
    CHECK(matches.front() == count - 1);
    return reads;
  };
  CHECK(names_read(5000) == 10 * names_read(500));
}

TEST_CASE("diff sees the order of textures, and the code in packs", "[cli]") {
  const WithExample box;
  const std::string same = "The presets have the same passes, textures and values\n";
  const auto diff = [&](const std::string& paths) {
    return box.output_of("halation diff " + paths);
  };
  box.write("t.png", solid_image({1, 1}, {}));
  const auto write = [&](const char* folder, const char* factor, const char* textures) {
    box.write(fmt::format("{}/s.slang", folder),
              Shader{.main = fmt::format("FragColor = vec4(P * {});", factor),
                     .members = "float P;",
                     .header = "#pragma parameter P \"P\" 0.4 0 1"});
    box.write(fmt::format("{}/p.slangp", folder),
              fmt::format("shaders = 1\nshader0 = s.slang\ntextures = \"{}\"\nA = ../t.png\nB = "
                          "../t.png\nC = ../t.png",
                          textures));
  };
  write("one", "0.5", "A;B;C");
  write("two", "0.25", "A;B;C");
  write("turned", "0.5", "A;C;B");
  CHECK(diff("one/p.slangp turned/p.slangp") ==
        "Textures:\n  ~ B: place User1 -> User2\n  ~ C: place User2 -> User1\n");

  box.output_of(
      "for p in one two; do halation pack $p --target spirv --out $p.halpack; done; "
      "halation pack one --target spirv --bake --out baked.halpack; "
      "halation pack one --target msl --out metal.halpack");
  for (const char* paths : {"one.halpack two.halpack", "one/p.slangp two.halpack",
                            "baked.halpack two/p.slangp", "one.halpack baked.halpack"})
    CHECK(diff(paths) == "Passes:\n  ~ pass 0 (s.slang): the code differs\n");
  for (const char* paths :
       {"one.halpack one.halpack", "one.halpack one/p.slangp", "one/p.slangp baked.halpack"})
    CHECK(diff(paths) == same);
  CHECK(contains(diff("two.halpack metal.halpack"), "the code cannot be compared"));
}

TEST_CASE("diff names what differs, and nothing else", "[cli]") {
  const WithExample box;
  box.output_of("cp -r crt copy");
  CHECK(box.output_of("halation diff crt/crt.slangp copy/crt.slangp") ==
        "The presets have the same passes, textures and values\n");

  box.write("one.slang", Shader{.header = "#pragma parameter P \"P\" 1 0 9"});
  box.write("two.slang", Shader{.main = "FragColor = vec4(2);"});
  box.write("new/two.slang", Shader{.main = "FragColor = vec4(3);"});
  box.write("zero.slang", Shader{.header = "#pragma parameter Q \"Q\" 2 0 9"});
  box.write("x.png", solid_image({1, 1}, {}));
  box.write("y.png", solid_image({2, 1}, {}));
  box.write("a.slangp",
            "shaders = 2\nshader0 = one.slang\nshader1 = two.slang\ntextures = \"T;U\"\nT = "
            "x.png\nU = x.png");
  box.write("b.slangp",
            "shaders = 3\nshader0 = zero.slang\nshader1 = one.slang\nshader2 = new/two.slang\n"
            "filter_linear1 = true\ntextures = T\nT = y.png\nP = 4");
  CHECK(box.output_of("halation diff a.slangp b.slangp") == R"(Passes:
  + pass 0 (zero.slang)
  ~ pass 0 -> 1 (one.slang): filter unspecified -> linear
  ~ pass 1 -> 2 (two.slang): the code differs
Textures:
  ~ T: the picture differs, x.png -> y.png
  - U (x.png)
Values:
  ~ P: 1 -> 4
  + Q = 2
)");
}

}  // namespace
}  // namespace halation::test
