// Files as people's editors save them: the clean file's result, or a message that names the cause.
#include "core/text.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  replace_all(text, from, to);
  return text;
}

std::string as_utf16(std::string_view text) {
  std::string wide = "\xff\xfe";
  for (const char c : text) wide.append({c, '\0'});
  return wide;
}

TEST_CASE("A preset or a shader is read as it was meant, or the cause is named", "[presets]") {
  const Sandbox box;
  box.write_preset({{.header = "#pragma parameter P \"Label\" 0.5 0 1"}}, "P = \"0.25\"\n");
  const Preset clean = must(box.open());
  const std::string name = GENERATE("p.slangp", "0.slang");
  const bool is_preset = name == "p.slangp";
  const std::string text = box.read(name);
  const std::pair<std::string, const char*> forms[] = {
      {"\xef\xbb\xbf" + text, nullptr},
      {replaced(text, "\n", "\r\n"), nullptr},
      {as_utf16(text), "UTF-16"},
      {replaced(text, "\n", "\r"), "CR alone"},
      {replaced(text, "\n", "\r") + "\n", "CR alone"},
      {replaced(text, " ", "\t"), is_preset ? nullptr : "tab"},
      {replaced(text, "stage ", "stage\t"), is_preset ? nullptr : "tab"},
      {"My favourite\n" + text, is_preset ? nullptr : "first line"}};
  for (const auto& [form, cause] : forms) {
    INFO(form);
    box.write(name, form);
    if (cause != nullptr) {
      CHECK(contains(refusal(box.open()).message, cause));
    } else {
      const Preset preset = must(box.open());
      CHECK((preset.passes == clean.passes && preset.parameters == clean.parameters));
    }
  }
}

TEST_CASE("A decimal comma in a scale for both axes is warned of once", "[presets]") {
  const Sandbox box;
  box.write_preset({{}}, "scale_type0 = source\nscale0 = 1,5");
  CHECK(codes_of(must(box.open()).warnings) == std::vector<std::string>{"misread-value"});
}

}  // namespace
}  // namespace halation::test
