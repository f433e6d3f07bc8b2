// What a shader repository's CI needs of `check`, and the shells' completions.
#include <nlohmann/json.hpp>

#include "tests/cli/with_example.hpp"

namespace halation::test {
namespace {

using nlohmann::json;

const Shader kBroken{.main = "FragColor = nothing;"};

TEST_CASE("--all-shaders checks the shaders that no preset names, and no include", "[cli]") {
  const WithExample box;
  box.write("crt/new/draft.slang", kBroken);
  box.write("crt/new/stages.slang", Shader{}.text().substr(sizeof "#version 450"));
  box.write("crt/new/whole.slang", "#version 450\n#include \"stages.slang\"\n");
  box.write("crt/new/functions.slang", "float half_of(float x) { return x / 2.0; }\n");
  CHECK(contains(box.output_of("halation check crt --target spirv"), "1 of 1 preset passed"));
  const CommandResult all = box.run("halation check crt --target spirv --all-shaders");
  CHECK(all.status == 1);
  CHECK(all.out == "FAILED crt/new/draft.slang\n2 of 3 files passed, 1 failed, 0 warnings\n");
  CHECK(
      box.run("halation check crt/new --target spirv --all-shaders --exclude draft.slang").status ==
      0);
}

TEST_CASE("--exclude takes a name, a folder or a path", "[cli]") {
  const WithExample box;
  box.write("crt/old/test/a.slangp", "");
  const auto status_without = [&](const char* glob) {
    return box.run(fmt::format("halation check crt --target spirv --exclude '{}'", glob)).status;
  };
  for (const char* glob : {"test", "old/", "a.slang?", "old/*.slangp", "crt/old", "./crt/old/**",
                           "**/test/**", "*/test/*", "old/**/test", "**/old/**/a.slangp"}) {
    INFO(glob);
    CHECK(status_without(glob) == 0);
  }
  for (const char* glob : {"tes", "est", "a.slang", "test/old", "**/est/**", "*"}) {
    INFO(glob);
    CHECK(status_without(glob) == 1);
  }
}

TEST_CASE("SARIF and annotations have relative paths, and each finding once", "[cli]") {
  const Sandbox box;
  box.write("my 100%, set/s.slang", kBroken);
  for (const char* name : {"a", "b"})
    box.write(fmt::format("my 100%, set/{}.slangp", name), "shaders = 1\nshader0 = s.slang\n");
  const CommandResult sarif =
      box.run(fmt::format("halation check '{}' --format sarif", box.path()));
  CHECK(sarif.status == 1);
  const json log = json::parse(sarif.out);
  CHECK(log["version"] == "2.1.0");
  const json& results = log["runs"][0]["results"];
  REQUIRE(results.size() == 1);
  CHECK(results[0]["ruleId"] == "glsl-error");
  const json& place = results[0]["locations"][0]["physicalLocation"];
  CHECK(place["artifactLocation"]["uri"] == "my%20100%25%2C%20set/s.slang");
  CHECK(place["region"]["startLine"] == 15);

  const std::string annotations = box.run("halation check . --format github").out;
  CHECK(annotations.starts_with(
      "::error file=my 100%25%2C set/s.slang,line=15,title=glsl-error::'nothing'"));
  CHECK(annotations.rfind("::error") == 0);
  CHECK(box.run("halation check . --format json").out == box.run("halation check . --json").out);
  CHECK(box.run("halation check . --format xml").status == 2);
}

TEST_CASE("check quotes no private file that a stranger's preset names", "[cli]") {
  const Sandbox box;
  for (const char* name : {"notes.txt", "repo/.git/config"}) box.write(name, "hunter2 hunter2\n");
  box.write("account", "hunter2 = 1\n");
  box.write("unused.txt", "float hunter2;\n");
  const auto include = [](const char* file) {
    return Shader{.declarations = fmt::format("#include \"{}\"", file)};
  };
  const auto check = [&](const char* format) {
    const CommandResult result = box.run(fmt::format(
        "cd repo; halation check . --all-shaders --target spirv --deny all --format {}", format));
    CHECK(result.status == 1);
    return result.out + result.err;
  };
  box.write("repo/outside.slang", include("../notes.txt"));
  box.write("repo/hidden.slang", include(".git/config"));
  box.write("repo/guess.slang", Shader{.main = "FragColor = vec4(hunter3);",
                                       .declarations = "#include \"../unused.txt\""});
  box.write("repo/plain.slang", Shader{});
  box.write("repo/keys.slangp", "shaders = 1\nshader0 = plain.slang\n#include \"../account\"");
  if (!kOnWindows) {
    box.run("ln -s ../notes.txt repo/link.inc; ln -s ../notes.txt repo/link.slangp");
    box.write("repo/linked.slang", include("link.inc"));
  }
  for (const char* format : {"text", "json", "sarif", "github"}) {
    const std::string report = check(format);
    INFO(report);
    CHECK_FALSE(contains(report, "hunter2"));
    for (const char* part : {"notes.txt", "account", "hunter3"}) CHECK(contains(report, part));
  }

  box.write("shared.inc", "a shared mistake\n");
  box.write("repo/parts/own.txt", "our own mistake\n");
  box.write("repo/shared.slang", include("../shared.inc"));
  box.write("repo/a/own.slang", include("../parts/own.txt"));
  const std::string report = check("text");
  CHECK(contains(report, "a shared mistake"));
  CHECK(contains(report, "our own mistake"));
}

TEST_CASE("A file of values passes if a preset refers to it", "[cli]") {
  const WithExample box;
  box.write("crt/a/inner.slangp", "# No values yet.");
  box.write("crt/a/values.slangp", "#reference inner.slangp");
  box.write("crt/z.slangp", "#reference crt.slangp\n#reference a/values.slangp");
  CHECK(contains(box.output_of("halation check crt --target spirv"), "4 of 4 presets passed"));
  box.output_of("halation precompile crt --target spirv");
  box.write("crt/z.slangp", "#reference a/values.slangp");
  CHECK(contains(box.run("halation check crt --target spirv").out, "1 of 4 presets passed"));
}

TEST_CASE("bash completes commands, options and their values", "[cli]") {
  const WithExample box;
  const auto completed = [&](const char* words) {
    return box.output_of(fmt::format(
        "halation completions bash > script; . ./script; COMP_WORDS=(halation {}); "
        "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _halation; echo \"${{COMPREPLY[*]}}\"",
        words));
  };
  CHECK(completed("ga") == "gallery\n");
  CHECK(completed("render --warm") == "--warm-up --warm-up-limit\n");
  CHECK(completed("render --backend d") == "d3d11 d3d12\n");
  CHECK(completed("render --backend = v") == "vulkan\n");
  CHECK(completed("check --deny bad-range,al") == "bad-range,all\n");
  CHECK(completed("cache pr") == "prune\n");
  CHECK(completed("check cr") == "\n");
  CHECK(contains(box.output_of("halation completions zsh"), "*--probe["));
  CHECK(contains(box.output_of("halation completions fish"), "-l probe -r"));
}

}  // namespace
}  // namespace halation::test
