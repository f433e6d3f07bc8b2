// How one preset's lines are read. The expected values are RetroArch's.
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

using Codes = std::vector<std::string>;

const Shader kWithParameter{.main = "FragColor = vec4(P);",
                            .members = "float P;",
                            .header = "#pragma parameter P \"Label\" 0.5 0 1 0.1"};

Preset with_keys(std::string_view keys) {
  const Sandbox box;
  box.write("t.png", "");
  box.write_preset({kWithParameter}, keys);
  return must(box.open());
}

float value_of(std::string_view keys) { return with_keys(keys).parameters.at(0).value; }
PassSettings settings_of(std::string_view keys) { return with_keys(keys).passes.at(0).settings; }

TEST_CASE("Lines are cut as RetroArch cuts them", "[presets]") {
  const std::pair<const char*, float> cases[] = {
      {"", 0.5F},
      {"P = 0.25\r\n", 0.25F},
      {"\t P\t=\t\"0.25\"", 0.25F},
      {"P=0.25", 0.25F},
      {"// P = 0.25", 0.5F},
      {"# P = 0.25", 0.5F},
      {"/* some prose\nP = 0.25\n*/", 0.25F},
      {"P = 0.25 # note", 0.25F},
      {"P = 0.25# note", 0.25F},
      {"P = \"0.25\" // note", 0.25F},
      {"P 0.75\nP = 0.25", 0.25F},
      {"P = \"0.25\r\n", 0.25F},
      {"P = \"0.25\"\"", 0.25F},
      {"P = 0.25\nP = 0.75", 0.25F},
      {"P = 0.25\nP = 0.25", 0.25F},
      {"p = 0.25", 0.5F},
      {"P = 1.0f", 1},
      {"P = 2.", 2},
      {"P = -.5e1", -5},
      {"P = +3", 3},
      {"P = 70", 70},
      {"My favourite preset\nP = 0.25", 0.25F},
      {"parameters = \"A;B\"\nOTHER = 3\nP = 0.25", 0.25F}};
  for (const auto& [keys, expected] : cases) {
    INFO(keys);
    CHECK(value_of(keys) == expected);
  }
  CHECK(value_of("parameters = \"" + repeated("NAME;", 5000) + "\"\nP = 0.25") == 0.25F);
  CHECK(settings_of("alias0 = \"a#b\" # note").alias == "a#b");
}

TEST_CASE("What RetroArch silently misreads keeps its value, with a warning", "[presets]") {
  for (const auto& [keys, expected] :
       {std::pair{"P = 1,5", 1.0F}, {"P = high", 0.0F}, {"P = “0.25”", 0.0F}}) {
    INFO(keys);
    CHECK(value_of(keys) == expected);
    CHECK(codes_of(with_keys(keys).warnings).at(0) == "misread-value");
  }
  const Preset capital = with_keys("filter_linear0 = True\nwrap_mode0 = repaet");
  CHECK(capital.passes[0].settings.filter == Filter::Unspecified);
  CHECK(capital.passes[0].settings.wrap == Wrap::ClampToBorder);
  REQUIRE(codes_of(capital.warnings) == Codes{"misread-value", "misread-value"});
  CHECK(contains(capital.warnings[1].message, "did you mean 'repeat'"));
}

TEST_CASE("A pass's keys have RetroArch's defaults and precedence", "[presets]") {
  CHECK(settings_of("") == PassSettings{});
  CHECK(settings_of("filter_linear0 = 1").filter == Filter::Linear);
  CHECK(settings_of("filter_linear0 = 0").filter == Filter::Nearest);
  CHECK(settings_of("wrap_mode0 = mirrored_repeat").wrap == Wrap::MirroredRepeat);
  CHECK(settings_of("frame_count_mod0 = 0x10").frame_count_mod == 16);
  CHECK(settings_of("frame_count_mod0 = 010").frame_count_mod == 8);
  CHECK(settings_of("alias0 = \"Name  \"").alias == "Name");
  CHECK(settings_of("mipmap_input0 = true").mipmap_input);
  CHECK(settings_of("scale0 = 3") == PassSettings{});
  CHECK(settings_of("scale_type0 = absolute\nscale0 = 640.0").scale_y ==
        Scale{ScaleType::Absolute, 640});
  CHECK(settings_of("scale_type0 = absolute").scale_x == Scale{ScaleType::Absolute, 0});
  CHECK(settings_of("scale_type0 = original").scale_x.type == ScaleType::Original);

  const PassSettings one_axis = settings_of("scale_type_y0 = viewport\nscale_x0 = 2.5");
  CHECK(std::pair{one_axis.scale_x, one_axis.scale_y} ==
        std::pair{Scale{ScaleType::Source, 2.5F}, Scale{ScaleType::Viewport, 1}});
  CHECK(settings_of("scale_type_x0 = absolute\nscale_x0 = 9\nscale_type0 = viewport\nscale0 = 2")
            .scale_x == Scale{ScaleType::Viewport, 2});
  CHECK(with_keys("shader1 = missing.slang\nscale_type1 = nonsense\nfeedback_pass = 0")
            .passes.size() == 1);
}

TEST_CASE("Only listed textures exist, and other programs' keys only warn", "[presets]") {
  const Preset preset = with_keys(
      "textures = \";A;;B;\"\nA = t.png\nB = t.png\nB_linear = false\nB_mipmap = true\nB_wrap_mode "
      "= repeat\n"
      "C = t.png\ntexture_wrap_mode0 = repeat\nA_repeat_mode = repeat");
  REQUIRE(preset.textures.size() == 2);
  CHECK(preset.textures[0] ==
        Texture{"A", preset.textures[0].path, true, false, Wrap::ClampToBorder});
  CHECK(preset.textures[1] == Texture{"B", preset.textures[0].path, false, true, Wrap::Repeat});
  CHECK(preset.passes[0].settings.wrap == Wrap::ClampToBorder);
  CHECK(codes_of(preset.warnings) == Codes(3, "ignored-key"));
}

TEST_CASE("A bad key is an error at its line", "[presets]") {
  using namespace std::string_view_literals;
  const std::tuple<std::string_view, const char*, int, const char*> cases[] = {
      {"", "no-passes", 0, "'shaders'"},
      {"\nshaders = 0", "no-passes", 2, "at least 1"},
      {"shaders = 2\nshader0 = a.slang", "missing-key", 1, "'shader1'"},
      {"shaders = 1\nshader0 = a.slang\nscale_type0 = veiwport", "bad-value", 3,
       "did you mean 'viewport'"},
      {"shaders = 1\nshader0 = a.slang\nscale_type0 = source\nscale0 = 1e30", "limit", 4, "16384"},
      {"shaders = 1\nshader0 = a.slang\nscale_type0 = source\nscale0 = NaN", "limit", 4, "16384"},
      {"shaders = 1\nshader0 = a.slang\nP = inf", "bad-value", 3, "finite"},
      {"shaders = 1\nshader0 = a.slang\ntextures = T", "missing-key", 3, "'T'"},
      {"shaders = 1\nshader0 = a.slnag", "file-not-found", 2, "did you mean 'a.slang'"},
      {"shaders = 1\rshader0 = a.slang\r", "encoding", 0, "CR alone"},
      {"\xff\xfes\0"sv, "encoding", 0, "UTF-16"}};
  const Sandbox box;
  box.write("a.slang", kWithParameter);
  for (const auto& [text, code, line, part] : cases) {
    const std::string path = box.write("p.slangp", text);
    const Diagnostic error = refusal(box.open());
    INFO(to_string(error));
    CHECK(error.code == code);
    CHECK(error.location == Location{path, line});
    CHECK(contains(error.message, part));
  }
}

TEST_CASE("A byte order mark does not cost the first line", "[presets]") {
  const Sandbox box;
  box.write("a.slang", "\xef\xbb\xbf" + Shader{}.text());
  box.write("p.slangp", "\xef\xbb\xbfshaders = 1\r\nshader0 = a.slang\r\n");
  CHECK(codes_of(must(box.open()).warnings) == Codes(2, "not-in-retroarch"));
}

TEST_CASE("The linter names what does nothing, and what was meant", "[presets]") {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"filter_liner0 = true", "ignored-key", "did you mean 'filter_linear0'"},
      {"scale0 = 2", "ignored-key", "without 'scale_type0'"},
      {"alias1 = X", "ignored-key", "'shaders' is 1"},
      {"PP = 1", "unknown-parameter", "did you mean 'P'"},
      {"P = 2", "out-of-range", "0 to 1"},
      {"P = 1\nP = 0", "duplicate-key", "line 3"},
      {"P 0.25", "skipped-line", "no '='"},
      {"scale_type_x0 = absolute", "misread-value", "one pixel"},
      {"P=1", "not-in-retroarch", "no space"},
      {"  #reference other.slangp", "skipped-line", "start the line"}};
  const Sandbox box;
  for (const auto& [keys, code, part] : cases) {
    box.write_preset({kWithParameter}, keys);
    const PresetReport report = box.check();
    INFO(keys);
    CHECK(report.ok);
    REQUIRE(codes_of(report.diagnostics) == Codes{code});
    CHECK(contains(report.diagnostics[0].message, part));
  }
  box.write_preset({kWithParameter}, "P = 1\nparameters = P");
  CHECK(box.check().diagnostics.empty());
  box.write("top.slangp", "#reference p.slangp\nfilter_linear0 = true");
  CHECK(contains(box.check("top.slangp").diagnostics.at(0).message,
                 "only parameters and texture paths"));
}

}  // namespace
}  // namespace halation::test
