// Ninja is the judge of whether a depfile names the right inputs.
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

TEST_CASE("With a depfile, Ninja builds again after each change that matters, and no other",
          "[cli]") {
  SKIP_IF(kOnWindows && is_emulated(), "under Wine, Ninja is Linux's, and knows no drive letter");
  const Sandbox box;
  const std::string folder = "a b$#/";
  box.write(folder + "s/a.slang",
            Shader{.header = "#include \"a.inc\"\n#pragma include_optional \"../user/b.inc\""});
  box.write(folder + "s/a.inc", "// Nothing.");
  box.write(folder + "user/keep", "");
  box.write(folder + "t.png", solid_image({1, 1}, {1, 2, 3, 4}));
  box.write(folder + "base.slangp", "shaders = 1\nshader0 = s/a.slang\ntextures = T\nT = t.png");
  box.write(folder + "p.slangp", "#reference base.slangp");
  box.write(folder + "other.txt", "");

  const auto [command, output] = GENERATE(std::pair{"pack --out $out", "out/p.halpack"},
                                          std::pair{"compile --out out", "out/reflection.json"},
                                          std::pair{"precompile", "out/p.d"});
  box.write("build.ninja",
            fmt::format("rule make\n  depfile = out/p.d\n"
                        "  command = halation {} a*/p.slangp --target glsl --depfile out/p.d\n"
                        "build {}: make\n",
                        command, output));
  const auto builds_after = [&](const std::string& change) {
    // The pause outlasts a tick of the clock that stamps files.
    const CommandResult result = box.run(fmt::format("sleep 0.02; (cd a*/ && {}); ninja", change));
    INFO(change << "\n" << result.out << result.err);
    REQUIRE(result.status == 0);
    return !contains(result.out, "no work to do");
  };
  CHECK(builds_after("true"));
  CHECK_FALSE(builds_after("echo >> other.txt"));
  for (const char* change : {"echo >> s/a.inc", "echo >> s/a.slang", "echo >> base.slangp",
                             "echo > user/b.inc", "rm user/b.inc"}) {
    INFO(command << ": " << change);
    CHECK(builds_after(change));
    CHECK_FALSE(builds_after("true"));
  }
  // A cache holds no texture.
  CHECK(builds_after("touch t.png") == (command != std::string("precompile")));
}

TEST_CASE("Make reads a depfile whose paths hold its own punctuation", "[cli]") {
  SKIP_IF(kOnWindows, "Windows allows no colon in a name");
  const Sandbox box;
  const std::string shader = "a b$#:/s.slang";
  box.write(shader, Shader{});
  box.write("Makefile",
            "p.halpack:\n\thalation pack a*/s.slang --target glsl --out $@ --depfile p.d\n-include "
            "p.d\n");
  CHECK(box.run("make && make -q p.halpack").status == 0);
  CHECK(box.run("sleep 0.02; touch a*/s.slang; make -q p.halpack").status == 1);
  CHECK(contains(box.run("mv a*/ a=b; rm p.*; make").err, "a depfile cannot name"));
}

TEST_CASE("With any punctuation in a path, a depfile is right or is refused", "[cli]") {
  SKIP_IF(kOnWindows, "Windows allows few of these in a name");
  const Sandbox box;
  box.write("Makefile", "%.halpack:\n\tsh pack\n-include p.d\n");
  box.write("pack", "halation pack \"$IN\" --target spirv --out \"$OUT\" --depfile p.d\n");
  // The line prints R for a refusal that leaves no pack. Otherwise each tool says whether the pack
  // is up to date, before and after a change.
  box.write("try", R"sh(
    escaped=$(printf %s "$OUT" | sed 's/[$ :]/$&/g')
    printf 'rule r\n command = sh pack\n depfile = p.d\nbuild %s: r\n' "$escaped" > build.ninja
    rm -f p.d; sh pack > log 2>&1 || { [ -e "$OUT" ] || { grep -q cannot-save log && echo R; }; exit; }
    ask() { make -q -- "$OUT" > log 2>&1; printf $?; ninja -n | grep -c 'no work'; }
    ninja > log; ask; sleep 0.02; touch "$IN"; ask)sh");
  for (const char c : std::string_view(R"( !"#$%&'()*+,-.:;<=>?@[\]^_`{|}~)")) {
    for (const bool is_in_output : {false, true}) {
      const std::string name = fmt::format("a{}b", c);
      const std::string shader = (is_in_output ? "plain" : name) + ".slang";
      box.write(shader, Shader{});
      box.write("in", shader);
      box.write("out", (is_in_output ? name : "plain") + ".halpack");
      const std::string answers = box.run("IN=$(cat in) OUT=$(cat out) sh try").out;
      INFO(name << (is_in_output ? " as the output" : " as an input"));
      const bool is_refused =
          std::string_view(R"("%&'*;<=>?^`|)").find(c) != std::string_view::npos;
      CHECK(answers == (is_refused ? "R\n" : "01\n10\n"));
    }
  }
}

TEST_CASE("A depfile works in a project whose own folder it cannot name", "[cli]") {
  SKIP_IF(kOnWindows && is_emulated(), "under Wine, Ninja is Linux's, and knows no drive letter");
  const Sandbox box;
  box.write("R&D/s.slang", Shader{});
  box.write("R&D/build/build.ninja",
            "rule r\n depfile = p.d\n command = halation pack ../s.slang --target spirv --out $out "
            "--depfile p.d\nbuild p.halpack: r\n");
  CHECK(contains(box.run("cd R*/build; ninja && ninja").out, "no work"));
  CHECK(contains(box.run("cd R*/build; sleep 0.02; touch ../s.slang; ninja").out, "Packed"));
}

TEST_CASE("A depfile names each folder that was searched for presets", "[cli]") {
  const Sandbox box;
  box.write("s/a.slang", Shader{});
  box.write("s/deep/p.slangp", "shaders = 1\nshader0 = ../a.slang");
  REQUIRE(box.run("halation pack s --target glsl --out p.halpack --depfile p.d").status == 0);
  for (const char* folder : {"s", "s/deep"})
    CHECK(contains(box.read("p.d"), "\n" + box.path(folder) + ":\n"));
}

TEST_CASE("A depfile replaces no input and no output", "[cli]") {
  const Sandbox box;
  box.write_preset({{}});
  const std::string shader = box.read("0.slang");
  for (const char* depfile : {"0.slang", "p.halpack", "./p.halpack"})
    CHECK(box.run(fmt::format("halation pack p.slangp --target glsl --out p.halpack --depfile {}",
                              depfile))
              .status == 1);
  CHECK(box.read("0.slang") == shader);
  CHECK(box.open("p.halpack"));
}

}  // namespace
}  // namespace halation::test
