// What `check` says of a preset that includes a file which is not a shader source.
#include <map>

#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

std::string text_of(const PresetReport& report) {
  std::string text;
  for (const Diagnostic& each : report.diagnostics) text += to_string(each) + "\n";
  return text;
}

TEST_CASE("No message holds a word of a private file", "[loader]") {
  const Sandbox box;
  box.write("token", "hunter2\n");
  const auto [before, after, main] = GENERATE(table<std::string, std::string, std::string>({
      {"", "", ""},
      {"float", ";", "FragColor = vec4(hunter3);"},
      {"struct S { float", "; };", "S s; float f = s;"},
      {"struct S { float", "; };", "S s; int n = s.length();"},
      {"#define JOIN(a, b) a##b\n#define PREFIX(a) JOIN(x, a)\nfloat f = PREFIX(", ");", ""},
  }));
  box.write("repo/a.slang",
            Shader{.main = main, .declarations = before + "\n#include \"../token\"\n" + after});
  const PresetReport report = box.check("repo/a.slang");
  INFO(text_of(report));
  CHECK_FALSE(report.ok);
  CHECK_FALSE(contains(text_of(report), "hunter2"));
}

TEST_CASE("A file below a folder that is checked is not private", "[loader]") {
  const Sandbox box;
  box.write("repo/parts/own.txt", "our own mistake\n");
  box.write("repo/a/0.slang", Shader{.declarations = "#include \"../parts/own.txt\""});
  box.write("repo/a/p.slangp", "shaders = 1\nshader0 = 0.slang\n");
  CHECK(contains(text_of(box.check("repo")), "our own mistake"));
  CHECK_FALSE(contains(text_of(box.check("repo/a")), "our own mistake"));
}

TEST_CASE("A file that only the host serves is not private", "[loader]") {
  struct Archive final : FileSystem {
    FileStatus status(const std::string& path) const override {
      return {texts.contains(path) ? FileKind::Regular : FileKind::Missing};
    }
    Result<std::string> read(const std::string& path) const override { return texts.at(path); }

    std::map<std::string, std::string> texts{
        {"/served/a/0.slang", Shader{.declarations = "#include \"../own.txt\""}.text()},
        {"/served/own.txt", "our own mistake\n"}};
  };
  ContextOptions options;
  options.no_cache = true;
  options.files = std::make_shared<Archive>();
  std::string text;
  must(Context(options).check(
      {"/served/a/0.slang"},
      {.targets = {Spirv{}}, .report = [&](const PresetReport& each) { text = text_of(each); }}));
  CHECK(contains(text, "our own mistake"));
}

}  // namespace
}  // namespace halation::test
