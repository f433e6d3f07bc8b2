// Each lint of a shader fires at the author's line, and stays quiet on sound code that looks alike.
#include "core/text.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

using Codes = std::vector<std::string>;

Diagnostics findings(const Shader& shader) {
  const Sandbox box;
  box.write_preset({shader});
  return box.check().diagnostics;
}

void check_fires(const Diagnostics& found, const char* code, const char* part_of_line) {
  REQUIRE(codes_of(found) == Codes{code});
  CHECK(found.front().severity == Severity::Warning);
  INFO(to_string(found.front()));
  CHECK(contains(found.front().source_line, part_of_line));
}

TEST_CASE("An output that is never written gets a warning", "[loader]") {
  check_fires(findings({.main = "vec4 color = texture(Source, uv);"}), "unwritten-output",
              "out vec4 FragColor");
  check_fires(findings({.main = "if (false) FragColor = vec4(1);"}), "unwritten-output",
              "FragColor");
  CHECK(findings({.main = "paint(FragColor);",
                  .declarations = "void paint(out vec4 c) { c = vec4(1); }"})
            .empty());
  CHECK(findings({.main = "paint();", .declarations = "void paint() { FragColor.rgb = vec3(1); }"})
            .empty());
}

TEST_CASE("A position that is never written gets a warning", "[loader]") {
  const auto with_vertex_code = [](const char* code) {
    const Sandbox box;
    std::string text = Shader{}.text();
    replace_all(text, "gl_Position = MVP * Position;", code);
    box.write("a.slang", text);
    return box.check("a.slang").diagnostics;
  };
  check_fires(with_vertex_code("vec4 p = MVP * Position;"), "unwritten-position", "vec4 p");
  check_fires(with_vertex_code("gl_PointSize = 1.0;"), "unwritten-position", "gl_PointSize");
  CHECK(with_vertex_code("gl_Position.xy = Position.xy; gl_Position.zw = vec2(0, 1);").empty());
}

TEST_CASE("A varying that is read and never written gets a warning", "[loader]") {
  Shader shader{.main = "FragColor = glow[1];",
                .declarations = "layout(location = 1) in vec4 glow[2];",
                .vertex_declarations = "layout(location = 1) out vec4 shine[2];"};
  check_fires(findings(shader), "unwritten-varying", "out vec4 shine");
  shader.vertex_main = "shine[0] = Position;";
  check_fires(findings(shader), "unwritten-varying", "out vec4 shine");
  shader.vertex_main = "shine[1] = Position;";
  CHECK(findings(shader).empty());
  shader.vertex_main = "for (int i = 0; i < 2; ++i) shine[i] = Position;";
  CHECK(findings(shader).empty());
}

TEST_CASE("A variable that is read before it is set gets a warning", "[loader]") {
  for (const char* code :
       {"float a;\nFragColor = vec4(a); // Here.",
        "vec4 a;\nfor (int i = 0; i < 3; ++i)\n a += uv.x; // Here.\nFragColor = a;",
        "vec4 a;\nfor (int i = 0; i < 3; ++i) if (uv.x > 0.5)\n a += uv.x; // Here.\nFragColor = "
        "a;",
        "vec4 a; a.xy = uv;\nFragColor = a.zwzw; // Here.",
        "float a; if (uv.x > 0.5) a = 1.0;\nFragColor = vec4(a); // Here.",
        "\nFragColor += vec4(1); // Here.", "\nFragColor = vec4(g); // Here.\ng = 1.0;"}) {
    INFO(code);
    check_fires(findings({.main = std::string(code) + "\n", .declarations = "float g;"}),
                "unset-variable", "// Here.");
  }
  for (const char* code :
       {"float a; if (uv.x > 0.5) a = 1.0; else a = 2.0; FragColor = vec4(a);",
        "float a; if (uv.x > 0.5) a = 1.0; else if (uv.x <= 0.5) a = 2.0; FragColor = vec4(a);",
        "float a; bool b = uv.x > 0.5; if (b) a = 1.0; FragColor = vec4(0); if (b) FragColor.x = "
        "a;",
        "float a; bool b = uv.x > 0.5; if (b) a = 1.0; FragColor = vec4(b ? a : 0.0);",
        "float a; FragColor = vec4(0); for (int i = 0; i < 3; ++i) { if (i > 0) FragColor += a; a "
        "= uv.x; }",
        "float a[3]; for (int i = 0; i < 3; ++i) a[i] = uv.x; FragColor = vec4(a[2]);",
        "float a; if (uv.x > 0.5) a = 1.0; if (uv.x < 0.6) discard; FragColor = vec4(a);",
        "vec4 a; a.xy = uv; FragColor = a.xyxy;", "float a; set(a); FragColor = vec4(a);",
        "float a; FragColor = vec4(modf(uv.x, a)); FragColor.x = a;",
        "prepare(); FragColor = vec4(g);",
        "float a; FragColor = vec4(0); if (false) FragColor.x = a;"}) {
    INFO(code);
    CHECK(codes_of(findings(
              {.main = code,
               .declarations =
                   "float g; void prepare() { g = 1.0; } void set(inout float v) { v = 1.0; }"})) ==
          Codes{});
  }
}

TEST_CASE("A function that can end without returning gets a warning", "[loader]") {
  const auto with_body = [](const char* body) {
    return findings(
        {.main = "FragColor = vec4(pick(uv.x));",
         .declarations = fmt::format(
             "float other() {{ return 1.0; }}\nfloat pick(float x)\n{{\n{}\n}}", body)});
  };
  check_fires(with_body("if (x > 0.5) return other();"), "missing-return", "float pick(");
  check_fires(with_body("for (int i = 0; i < 3; ++i) if (x < i) return x;"), "missing-return",
              "float pick(");
  for (const char* body :
       {"if (x > 0.5) return 1.0; else return 2.0;", "if (x > 0.5) return 1.0; discard;",
        "while (true) { x += 1.0; if (x > 3.0) return x; }",
        "switch (int(x)) { case 0: return 1.0; default: return 2.0; }"}) {
    INFO(body);
    CHECK(with_body(body).empty());
  }
}

TEST_CASE("A sampler of another type than its image gets a warning", "[loader]") {
  const Sandbox box;
  const Shader integers{.main = "FragColor = uvec4(1);",
                        .header = "#pragma format R8G8B8A8_UINT",
                        .output_type = "uvec4"};
  const Shader reader{.main = "FragColor = vec4(texture(PassOutput0, uv));",
                      .declarations = "layout(binding = 2) uniform usampler2D PassOutput0;"};
  box.write_preset({integers, {}});
  check_fires(box.check().diagnostics, "sampler-mismatch", "sampler2D Source");
  box.write_preset({{}, reader});
  check_fires(box.check().diagnostics, "sampler-mismatch", "usampler2D PassOutput0");
  box.write_preset({integers, reader});
  CHECK(box.check().diagnostics.empty());
}

TEST_CASE("A parameter's numbers must fit together", "[loader]") {
  const auto with_numbers = [](const char* numbers) {
    return findings({.main = "FragColor = vec4(P);",
                     .members = "float P;",
                     .header = fmt::format("#pragma parameter P \"Glow\" {}", numbers)});
  };
  check_fires(with_numbers("2 0 1 0.1"), "bad-default", "#pragma parameter P");
  check_fires(with_numbers("0.5 1 0 0.1"), "bad-range", "#pragma parameter P");
  CHECK(with_numbers("1 0 1 0.1").empty());
  CHECK(with_numbers("1 1 1 1").empty());
}

TEST_CASE("A parameter that no pass reads gets a warning, unless it is a heading", "[loader]") {
  const Shader declares{.members = "float P;",
                        .header = "#pragma parameter P \"Glow\" 0.5 0 1 0.1"};
  check_fires(findings(declares), "unused-parameter", "#pragma parameter P");
  CHECK(findings({.header = "#pragma parameter H \"[ Glow ]\" 0 0 1 1"}).empty());
  CHECK(findings({.header = "#pragma parameter H \"GLOW:\" 0 0 1 1"}).empty());
  const Sandbox box;
  Shader reads = declares;
  reads.main = "FragColor = vec4(P);";
  box.write_preset({declares, reads});
  CHECK(box.check().diagnostics.empty());
}

TEST_CASE("A texture that no pass samples gets a warning", "[loader]") {
  const Sandbox box;
  box.write("t.png", solid_image({1, 1}, {}));
  const auto with_code = [&](const char* main) {
    box.write_preset({{.main = main,
                       .members = "vec4 MaskSize;",
                       .declarations = "layout(binding = 2) uniform sampler2D Mask;"}},
                     "textures = Mask\nMask = t.png");
    return box.check().diagnostics;
  };
  check_fires(with_code("FragColor = vec4(1);"), "unused-texture", "Mask = t.png");
  CHECK(with_code("FragColor = texture(Mask, uv);").empty());
  CHECK(with_code("FragColor = MaskSize;").empty());
}

TEST_CASE("A misspelt pragma gets a warning, and a compiler's own does not", "[loader]") {
  for (const char* line :
       {"#pragma paramter P \"Glow\" 0 0 1", "#pragma Format R8_UNORM", "#pragma nmae Glow"})
    check_fires(findings({.header = line}), "misspelt-pragma", line);
  CHECK(findings({.header = "#pragma optimize(on)\n#pragma once\n#pragma name Glow"}).empty());
}

TEST_CASE("A lint names the include's line, and says the same from the cache", "[loader]") {
  const Sandbox box;
  for (const std::string folder : {"a", "a", "b"}) {
    box.write(folder + "/sum.inc", "float sum() {\n  float total;\n  return total;\n}\n");
    const std::string path = box.write(
        folder + "/s.slang",
        Shader{.main = "FragColor = vec4(sum());", .declarations = "#include \"sum.inc\""});
    Diagnostics found;
    must(box.cached_context().check(
        {path}, {.targets = {Spirv{}},
                 .report = [&](const PresetReport& report) { found = report.diagnostics; }}));
    REQUIRE(found.size() == 1);
    CHECK(found[0].location == Location{box.path(folder + "/sum.inc"), 3});
    CHECK(found[0].chain == std::vector<Location>{{path, 14}});
  }
}

TEST_CASE("One misspelling is not suggested for another", "[loader]") {
  const Diagnostics found =
      findings({.main = "float glow = 1.0;\nFragColor.r = gloww;\nFragColor.g = gloww1;\n"});
  REQUIRE(found.size() == 2);
  for (const Diagnostic& each : found) CHECK_FALSE(contains(each.message, "mean 'gloww"));
}

TEST_CASE("A check reports all of a shader's errors", "[loader]") {
  const auto marked_lines = [](const Shader& shader) {
    const Diagnostics found = findings(shader);
    for (const Diagnostic& each : found) {
      INFO(to_string(each));
      CHECK(each.severity == Severity::Error);
      CHECK(contains(each.source_line, "// Here."));
    }
    return found.size();
  };
  CHECK(marked_lines({.main = "\nFragColor = one; // Here.\nint i = 1.5; // Here.\n",
                      .vertex_main = "\nuv = two; // Here.\n"}) == 3);
  CHECK(
      marked_lines(
          {.main = "\nFragColor = vec4(f() + g()) * three; // Here.\n",
           .declarations =
               "float f() {\nreturn 1.0 +; // Here.\n}\nfloat g() {\nreturn * 2.0; // Here.\n}"}) ==
      3);
  CHECK(marked_lines({.main = "FragColor = texture(Other, uv) * A * B;",
                      .members = "\nfloat A; // Here.\nfloat B; // Here.\n",
                      .declarations = "layout(binding = 2) uniform sampler2D Other; // Here."}) ==
        3);
  CHECK(marked_lines(
            {.header = "#pragma parameter A // Here.\n#pragma parameter B \"B\" x // Here."}) == 2);
}

}  // namespace
}  // namespace halation::test
