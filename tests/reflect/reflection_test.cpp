// What names mean, and what a shader may declare.
#include "core/text.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

using Kind = TextureSource::Kind;

Shader reading_member(const std::string& type, const std::string& name,
                      const std::string& header = "") {
  return {.main = fmt::format("FragColor = vec4(float({}));", name),
          .members = fmt::format("{} {};", type, name),
          .header = header};
}

Shader reading_sampler(const std::string& name) {
  return {.main = fmt::format("FragColor = texture({}, uv);", name),
          .declarations = fmt::format("layout(binding = 2) uniform sampler2D {};", name)};
}

// The shader is the middle one of three passes.
Result<Compiled> in_chain(const Shader& shader, const std::string& keys = "") {
  const Sandbox box;
  box.write("t.png", "");
  return box.load(
      {{.header = "#pragma parameter ELSEWHERE \"\" 0 0 1\n#pragma parameter MaxNits \"\" 0 0 1"},
       shader,
       {.header = "#pragma name Last"}},
      keys + "\nalias0 = First\ntextures = Lut\nLut = t.png");
}

UniformSource source_of(const Shader& shader) {
  return must(in_chain(shader)).passes[1].inputs.uniforms.at(1);
}

TEST_CASE("Every built-in uniform resolves, with its own type alone", "[reflect]") {
  const std::pair<const char*, const char*> kinds[] = {
      {"vec4", "OutputSize FinalViewportSize"},
      {"uint",
       "FrameCount FrameTimeDelta Rotation TotalSubFrames CurrentSubFrame HDRMode SubpixelLayout "
       "ExpandGamut SwapCount TonemapOperator SourceHDR Passthrough"},
      {"int", "FrameDirection"},
      {"float",
       "OriginalFPS OriginalAspect OriginalAspectRotated BrightnessNits Scanlines InverseTonemap "
       "HDR10 EnableHDR PaperWhiteNits MaxNits PeakNits MinNits"},
      {"vec3", "Gyroscope Accelerometer AccelerometerRest"}};
  for (const auto& [type, names] : kinds) {
    for (const std::string_view name : split(names, ' ')) {
      INFO(name);
      CHECK(source_of(reading_member(type, std::string(name))).kind ==
            UniformSource::Kind::Builtin);
      CHECK(refusal(in_chain(reading_member("mat4", std::string(name)))).code == "wrong-type");
    }
  }
}

TEST_CASE("Samplers and their sizes resolve by alias and by number", "[reflect]") {
  const std::tuple<const char*, const char*, TextureSource> cases[] = {
      {"Original", "OriginalSize", {Kind::History, 0}},
      {"OriginalHistory127", "OriginalHistorySize127", {Kind::History, 127}},
      {"PassOutput0", "PassOutputSize0", {Kind::PassOutput, 0}},
      {"First", "FirstSize", {Kind::PassOutput, 0}},
      {"PassFeedback1", "PassFeedbackSize1", {Kind::PassFeedback, 1}},
      {"LastFeedback", "LastFeedbackSize", {Kind::PassFeedback, 2}},
      {"User0", "UserSize0", {Kind::Texture, 0}},
      {"Lut", "LutSize", {Kind::Texture, 0}}};
  for (const auto& [sampler, size, expected] : cases) {
    INFO(sampler);
    CHECK(must(in_chain(reading_sampler(sampler))).passes[1].inputs.textures ==
          std::vector{expected});
    CHECK(source_of(reading_member("vec4", size)).texture == expected);
  }
}

TEST_CASE("A shader's own parameter wins over a built-in, and another pass's does not",
          "[reflect]") {
  CHECK(
      source_of(reading_member("float", "MaxNits", "#pragma parameter MaxNits \"\" 0 0 1")).kind ==
      UniformSource::Kind::Parameter);
  CHECK(source_of(reading_member("float", "MaxNits")).builtin == Builtin::PeakNits);
  const Compiled borrowed = must(in_chain(reading_member("float", "ELSEWHERE")));
  CHECK(borrowed.passes[1].inputs.uniforms.at(1).kind == UniformSource::Kind::Parameter);
  CHECK(borrowed.preset.warnings.at(0).code == "not-in-retroarch");
}

TEST_CASE("Only members that main reaches are checked, on every target", "[reflect]") {
  const Sandbox box;
  for (const AnyTarget target : std::vector<AnyTarget>{Spirv{}, Glsl{}, Hlsl{}, Msl{}}) {
    CHECK(box.load({{.members = "ivec2 Unknown[3];",
                     .declarations = "int unreached() { return Unknown[0].x; }"}},
                   "", target));
    CHECK(refusal(box.load({{.main = "float idle = Unknown; FragColor = vec4(1);",
                             .members = "float Unknown;"}},
                           "", target))
              .code == "unknown-uniform");
  }
}

TEST_CASE("An unknown name is an error at its declaration, with a suggestion", "[reflect]") {
  const Diagnostic uniform = refusal(in_chain(reading_member("vec4", "OuputSize")));
  CHECK(contains(uniform.message, "did you mean 'OutputSize'"));
  CHECK(uniform.location.line == 3);
  CHECK(uniform.pass == 1);
  CHECK(contains(refusal(in_chain(reading_member("float", "GLOW"))).message, "#pragma parameter"));
  const Diagnostic sampler =
      refusal(in_chain({.declarations = "layout(binding = 2) uniform sampler2D Frist;"}));
  CHECK(contains(sampler.message, "did you mean 'First'"));
  CHECK(sampler.location.line == 14);
}

TEST_CASE("What a preset cannot supply is refused", "[reflect]") {
  const std::tuple<Shader, const char*, const char*> cases[] = {
      {reading_sampler("PassOutput1"), "not-drawn-yet", "PassFeedback1"},
      {reading_member("vec4", "LastSize"), "not-drawn-yet", "pass 2"},
      {reading_sampler("PassFeedback3"), "unknown-sampler", "only 3 passes"},
      {reading_sampler("User1"), "unknown-sampler", "only 1 textures"},
      {reading_sampler("PassOutputX"), "unknown-sampler", "PassOutputX"},
      {reading_sampler("OriginalHistory128"), "limit", "127"},
      {{.header = "#pragma name Lut"}, "name-clash", "'Lut'"},
      {{.header = "#pragma name FirstFeedback"}, "name-clash", "feedback of pass 0"},
      {{.main = "FragColor = SourceSize[1];", .members = "vec4 SourceSize[2];"},
       "wrong-type",
       "vec4[2]"},
      {{.declarations = "layout(binding = 2) uniform Second { float x; };"},
       "bad-interface",
       "second uniform block"},
      {{.declarations = "layout(push_constant) uniform Push { mat4 a; mat4 b; float c; } p;"},
       "bad-interface",
       "132 bytes"},
      {{.declarations = "layout(set = 1, binding = 2) uniform sampler2D Original;"},
       "bad-binding",
       "set 1"},
      {{.declarations = "layout(binding = 16) uniform sampler2D Original;"},
       "bad-binding",
       "binding 16"},
      {{.declarations = "layout(binding = 0) uniform sampler2D Original;"},
       "bad-binding",
       "both have binding 0"},
      {{.vertex_declarations = "layout(binding = 2) uniform sampler2D Original;"},
       "bad-interface",
       "vertex stage"},
      {{.declarations = "layout(binding = 2) buffer Data { float x; };"},
       "unsupported",
       "storage buffer"},
      {{.declarations = "layout(binding = 2, rgba8) uniform image2D Original;"},
       "unsupported",
       "image2D"},
      {{.declarations =
            "layout(binding = 2, input_attachment_index = 0) uniform subpassInput Original;"},
       "unsupported",
       "subpassInput"},
      {{.declarations = "layout(binding = 2) uniform atomic_uint Count;"}, "glsl-error", "atomic"},
      {{.declarations = "layout(binding = 2) buffer Data { float x; };",
        .header = "#pragma use_storage_buffer"},
       "unsupported",
       "StorageBuffer"},
      {{.vertex_declarations = "layout(location = 2) in vec4 Color;"}, "bad-interface", "'Color'"},
      {{.declarations = "layout(location = 1) out vec4 Second;"}, "bad-interface", "one output"},
      {{.main = "FragColor = p.SourceSize;",
        .declarations = "layout(push_constant) uniform P { vec4 pad; vec4 SourceSize; } p;",
        .vertex_declarations = "layout(push_constant) uniform P { vec4 SourceSize; } p;",
        .vertex_main = "uv *= p.SourceSize.x;"},
       "bad-interface",
       "offset 0 in the vertex stage but 16"},
      {{.main = "\n  #include \"x\"\n"}, "glsl-error", "must start its line"},
      {{.main = "\n#error Not for this GPU\n"}, "glsl-error", "Not for this GPU"}};
  for (const auto& [shader, code, part] : cases) {
    INFO(part);
    const Diagnostic error = refusal(in_chain(shader));
    INFO(to_string(error));
    CHECK(error.code == code);
    CHECK(contains(error.message, part));
  }
}

TEST_CASE("Blocks keep only what is used, in std140's layout, and a member may be in both",
          "[reflect]") {
  const Shader shader{
      .main =
          "FragColor = vec4(Gyroscope, FrameCount) + p.OutputSize + OutputSize + "
          "vec4(texture(Original, uv));",
      .members = "float idle[40]; uint FrameCount; vec3 Gyroscope; vec4 OutputSize;",
      .declarations =
          "layout(push_constant) uniform P { mat4 a; vec4 b, c, d, OutputSize; } p; layout(binding "
          "= 15) uniform usampler2D Original;"};
  const auto program = must(in_chain(shader)).passes[1].program;
  const BindingMap map = program->bindings();
  CHECK(map.uniforms.value().members ==
        std::vector<UniformMember>{{"MVP", UniformType::Mat4, 0},
                                   {"FrameCount", UniformType::Uint, 64},
                                   {"Gyroscope", UniformType::Vec3, 80},
                                   {"OutputSize", UniformType::Vec4, 96}});
  CHECK(map.uniforms.value().size == 112);
  CHECK(map.push_constants.value().members ==
        std::vector<UniformMember>{{"OutputSize", UniformType::Vec4, 0}});
  CHECK_FALSE(program->vertex.bindings.push_constants);
  CHECK(map.textures ==
        std::vector<TextureBinding>{{"Original", "Original", 15, 15, SampleType::Uint}});
  CHECK(map.inputs == std::vector<VertexInput>{{"Position", 0}, {"TexCoord", 1}});
}

}  // namespace
}  // namespace halation::test
