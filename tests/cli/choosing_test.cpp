// `gallery` and `diff`.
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
  CHECK(contains(box.run(command).err, "no gallery"));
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
