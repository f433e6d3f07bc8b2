#include "tests/cli/rendering.hpp"

namespace halation::test {
namespace {

// Runs `command --watch`, and makes each change once the run before it has ended. Returns how many
// runs there had been before each change, and after the last.
std::string runs_around(const Rendering& box, const std::string& command,
                        const std::vector<std::string>& changes) {
  // The pause is several times the interval at which the command looks for changes.
  std::string script = fmt::format(R"(: > log; timeout 100 halation {} --watch > log 2>&1 &
    after() {{
      timeout 30 sh -c "until [ \$(grep -cs Watching log) -ge $1 ]; do sleep 0.1; done" 2> /dev/null
      echo > unrelated$1.txt; sleep 0.8; printf %s $(grep -c Watching log)
    }}
    after 1)",
                                   command);
  for (std::size_t i = 0; i < changes.size(); ++i)
    script += fmt::format("; {}; after {}", changes[i], i + 2);
  return box.output_of(script + "; kill $!");
}

TEST_CASE("render --watch draws again when a shader is saved", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{.main = "A mistake."}});
  box.write("mended.slang", Shader{});
  CHECK(runs_around(box, "render p.slangp --input in.png --output o.png",
                    {"cp mended.slang 0.slang"}) == "12");
  CHECK(box.red_of("o.png") == 100);
}

TEST_CASE("--watch wakes for a new input, and not for its own output", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{.header = "#pragma include_optional \"user.inc\""}});
  box.write("f1.png", box.read("in.png"));
  CHECK(runs_around(box, "render p.slangp --input f%d.png --output o%d.png --passes .",
                    {"echo // > USER.inc", "cp in.png f7.png"}) == "123");
  CHECK(box.exists("o7.png"));
  CHECK(runs_around(box, "check . --target spirv", {"cp p.slangp q.slangp"}) == "12");
}

}  // namespace
}  // namespace halation::test
