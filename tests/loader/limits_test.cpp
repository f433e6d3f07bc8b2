// Each limit from both sides, and input that would otherwise take the host down.
#include "core/os/os.hpp"
#include "glsl/size_limits.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

// `attempt` must work at the limit, and one past it be refused in the limit's name.
template <class Attempt>
void check_limit(std::size_t limit, Attempt attempt) {
  must(attempt(limit));
  const Diagnostic error = refusal(attempt(limit + 1));
  INFO(to_string(error));
  CHECK(error.code == "limit");
  CHECK(contains(error.message, std::to_string(limit)));
}

// A line for each number from 0, in which {0} is the number and {1} the next.
std::string numbered(std::size_t count, const std::string& line) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(line), i, i + 1) + "\n";
  return text;
}

// Files "0" to "count - 1" each hold `line`, and file "count" holds `last`.
void write_chain(const Sandbox& box, std::size_t count, const std::string& line,
                 const std::string& last) {
  for (std::size_t i = 0; i < count; ++i)
    box.write(std::to_string(i), fmt::format(fmt::runtime(line), i + 1));
  box.write(std::to_string(count), last);
}

// On a stack that no compiler could live on.
Result<Compiled> load_on_small_stack(const Shader& shader) {
  const Sandbox box;
  Result<Compiled> result = error(Code::InternalError, "the thread did not start");
  os::Thread::start(std::size_t{192} << 10,
                    [&] { result = box.load({shader}, "", Glsl{}, {.whole_source = true}); });
  return result;
}

TEST_CASE("Counts of passes, textures and parameters are limited", "[loader]") {
  const Sandbox box;
  box.write("s.slang", Shader{});
  check_limit(256, [&](std::size_t count) {
    box.write("p.slangp",
              fmt::format("shaders = {}\n{}", count, numbered(count, "shader{0} = s.slang")));
    return box.open();
  });
  check_limit(256, [&](std::size_t count) {
    std::string list = numbered(count, "T{0};");
    std::erase(list, '\n');
    box.write_preset({{}},
                     fmt::format("textures = {}\n{}", list, numbered(count, "T{0} = s.slang")));
    return box.open();
  });
  check_limit(16384, [&](std::size_t count) {
    return box.load({{.header = numbered(count, "#pragma parameter P{0} \"\" 0 0 1")}});
  });
}

TEST_CASE("Depths and counts of files are limited", "[loader]") {
  const Sandbox box;
  box.write_preset({{.header = "#include \"0\""}});
  check_limit(64, [&](std::size_t depth) {
    write_chain(box, depth - 1, "#include \"{0}\"", "// The end.");
    return box.open();
  });
  write_chain(box, 4096, "// {0}", "");
  check_limit(4096, [&](std::size_t count) {
    box.write_preset({{.header = numbered(count - 1, "#include \"{0}\"")}});
    return box.open();
  });
  box.write("s.slang", Shader{});
  check_limit(16, [&](std::size_t depth) {
    write_chain(box, depth, "#reference {0}", "shaders = 1\nshader0 = s.slang");
    return box.open("0");
  });
}

TEST_CASE("Sizes of files and shaders are limited", "[loader]") {
  const Sandbox box;
  constexpr std::size_t kMebibyte = 1 << 20;
  box.write("big", "//" + std::string(16 * kMebibyte - 2, 'x'));
  box.write_preset({{.header = repeated("#include \"big\"\n", 3)}});
  CHECK(box.open());
  box.write_preset({{.header = repeated("#include \"big\"\n", 4)}});
  CHECK(contains(refusal(box.open()).message, "limit of 64 MiB"));
  box.write("big", std::string(16 * kMebibyte + 1, 'x'));
  CHECK(contains(refusal(box.open()).message, "limit of 16 MiB"));
}

TEST_CASE("Includes, references and macros that double are refused", "[loader]") {
  const Sandbox box;
  write_chain(box, 40, "#include \"{0}\"\n#include \"{0}\"\n", "");
  CHECK(refusal(box.load({{.header = "#include \"0\""}})).code == "limit");
  write_chain(box, 15, "#reference {0}\n#reference {0}\n", "");
  box.write_preset({{}});
  box.write("top.slangp", "#reference p.slangp\n#reference 0");
  CHECK(contains(refusal(box.open("top.slangp")).message, "4096 files"));
  for (const char* last : {"#define M40 1.0 +", "#define M40"}) {
    const Diagnostic error = refusal(load_on_small_stack(
        {.main = "\nM0;", .header = numbered(40, "#define M{0} M{1} M{1}") + last}));
    CHECK(contains(error.message, "macros expanded"));
    CHECK(error.source_line.starts_with("M0;"));
  }
  const std::string calls =
      "float f0() { return uv.x; }\n" + numbered(40, "float f{1}() {{ return f{0}() + f{0}(); }}");
  CHECK(contains(
      refusal(load_on_small_stack({.main = "FragColor = vec4(f40());", .declarations = calls}))
          .message,
      "every call expanded"));
}

TEST_CASE("Nesting is limited to what the compilers survive", "[loader]") {
  const auto colored = [](const std::string& expression) {
    return load_on_small_stack(
        {.main = fmt::format("float x = {}; FragColor = vec4(x);", expression),
         .declarations = "float u = uv.x;"});
  };
  // main's own braces are one level, and '=' is one operator.
  check_limit(512, [&](std::size_t depth) {
    return colored(repeated("sin(", depth - 1) + "u" + repeated(")", depth - 1));
  });
  CHECK(colored(repeated("u + ", 4090) + "u"));
  CHECK(
      contains(refusal(colored(repeated("u + ", 4100) + "u")).message, "limit of 4096 operators"));
  check_limit(256, [](std::size_t depth) {
    return load_on_small_stack(
        {.main = fmt::format("FragColor = vec4(f{}());", depth - 2),
         .declarations = "float f0() { return uv.x; }\n" +
                         numbered(depth - 2, "float f{1}() {{ return f{0}(); }}")});
  });
  CHECK(load_on_small_stack({.main = repeated("if (uv.x > 0.5) FragColor.x += 1.0;\n", 1000)}));
  CHECK(contains(refusal(load_on_small_stack(
                             {.main = repeated("if (uv.x > 0.5) FragColor.x += 1.0;\n", 4096)}))
                     .message,
                 "8192 blocks"));

  CHECK(contains(
      refusal(load_on_small_stack({.main = repeated("if (uv.x > 0.5) ", 100000) + ";"})).message,
      "nest deeper"));

  for (const std::string& huge :
       {repeated("(", 100000) + "u" + repeated(")", 100000), repeated("u + ", 300000) + "u",
        repeated("- ", 100000) + "u", "(" + repeated("u, ", 100000) + "u)",
        "uv" + repeated(".xy", 100000) + ".x"}) {
    CHECK(refusal(colored(huge)).code == "limit");
  }
  CHECK(
      refusal(load_on_small_stack({.header = "#if " + repeated("(", 100000) + "\n#endif"})).code ==
      "limit");
  CHECK(refusal(load_on_small_stack({.main = repeated("F(", 20000) + repeated(")", 20000),
                                     .header = "#define F(x) x"}))
            .code == "limit");
}

TEST_CASE("Arrays and structs are limited before a compiler spells them out", "[loader]") {
  // The second length is one that only the compiler can work out.
  for (const char* length : {"N * 1u", "int(float(N))"}) {
    check_limit(65536, [&](std::size_t parts) {
      return load_on_small_stack(
          {.main = "a[int(uv.x)] = 1.0; FragColor = vec4(a[1]);",
           .declarations = fmt::format("const uint N = {}u; float a[{}];", parts, length)});
    });
  }
  check_limit(512, [](std::size_t depth) {
    return load_on_small_stack({.declarations = "struct S0 { float a; };\n" +
                                                numbered(depth - 1, "struct S{1} {{ S{0} a; }};")});
  });
  CHECK(load_on_small_stack(
      {.main = "float small[N * N];",
       .declarations = "const int N = 3; int f() { const int N = 512; return N; }"}));
  std::string nested = "const float c0[] = {1.0, 2.0};\n";
  for (std::size_t i = 0; i < 40; ++i)
    nested +=
        fmt::format("const float c{1}{2} = {{c{0}, c{0}}};\n", i, i + 1, repeated("[]", i + 2));
  for (const std::string& declarations :
       {nested, "struct S0 { float a; };\n" + numbered(40, "struct S{1} {{ S{0} a, b; }};"),
        std::string("float[1 << 15] a, b[1 << 15]; bool same = b == b;")}) {
    const Diagnostic error = refusal(load_on_small_stack({.declarations = declarations}));
    CHECK(contains(error.message, "65536 parts"));
    CHECK(error.location.line >= 14);
  }
}

TEST_CASE("Bulk that would keep a compiler busy for minutes is limited", "[loader]") {
  // Even at a limit glslang takes seconds, so these ask the counter alone.
  const auto prepare = [](const std::string& code) -> Result<> {
    const auto lexed = glsl::lex(code);
    const auto refused = glsl::check_size_limits(lexed.tokens);
    return refused ? Result<>(refused->diagnostic) : Result<>();
  };
  check_limit(32768, [&](std::size_t count) {
    return prepare("void f() {" + repeated("x++;", count) + "} void g() { x++; }");
  });
  check_limit(262144, [&](std::size_t count) { return prepare(repeated("int x;", count)); });
  check_limit(65536, [&](std::size_t count) { return prepare(numbered(count, "{0}, {0},")); });
  check_limit(4096, [&](std::size_t count) {
    return prepare("void g() {}" + numbered(count, "void f{0}() {{ g(); g(); sin(x); }}"));
  });

  const std::string bulk = repeated("FragColor.x += uv.x;\n", 40000);
  const Diagnostic error = refusal(load_on_small_stack({.main = bulk}));
  CHECK(error.code == "limit");
  CHECK(error.source_line == "FragColor.x += uv.x;");
  // Text that could not be measured never reaches glslang.
  CHECK(refusal(load_on_small_stack({.main = bulk + "#endif\n"})).source_line == "#endif");
}

TEST_CASE("A condition on the line number is refused, and hides nothing from the limits",
          "[loader]") {
  const Diagnostic error = refusal(load_on_small_stack({.header = "#if __LINE__ > 0\n#endif"}));
  CHECK(error.code == "unsupported");
  CHECK(error.location.line == 2);
}

TEST_CASE("A folder is no file", "[loader]") {
  CHECK(refusal(Sandbox().load({{}}, "textures = T\nT = .")).code == "not-a-file");
}

TEST_CASE("Macros are measured as glslang expands them", "[loader]") {
  const Sandbox box;
  box.write("argument.inc", "2.0\n");
  const std::string doubling = numbered(19, "#define T{0} T{1} T{1}") + "#define T19 * uv.x\n";
  // glslang does not count its own macros as defined, and takes arguments from an include.
  for (const char* main :
       {"int line = __LINE__;\n#if !defined(__FILE__)\nFragColor.x = 1.0 T0;\n#endif\n",
        "#define SAME(a) a\nFragColor.x = SAME(\n#include \"argument.inc\"\n) T0;"}) {
    for (const bool whole : {false, true}) {
      CHECK(refusal(box.load({{.main = fmt::format("\n{}", main), .header = doubling}}, "", Spirv{},
                             {.whole_source = whole}))
                .code == "limit");
    }
  }
}

TEST_CASE("A shader cannot write SPIR-V of its own", "[loader]") {
  for (const char* behavior : {"require", "enable", "warn"}) {
    const Diagnostic error = refusal(Sandbox().load(
        {{.main = "FragColor.x = negate(77777777);",
          .declarations = "spirv_instruction(id = 127) float negate(spirv_literal int a);",
          .header = fmt::format("#extension GL_EXT_spirv_intrinsics : {}", behavior)}}));
    CHECK(error.code == "unsupported");
    CHECK(error.source_line.starts_with("spirv_instruction"));
  }
}

TEST_CASE("A table of constants loads as long as SPIR-V can hold it", "[loader]") {
  check_limit(65532, [](std::size_t count) {
    return Sandbox().load(
        {{.main = "FragColor = vec4(kTable[int(uv.x)]);",
          .declarations = "const float kTable[] = {" + repeated("0.5, ", count - 1) + "1.5};"}});
  });
}

TEST_CASE("Repeated includes are counted, and their warnings are capped", "[loader]") {
  const Sandbox box;
  box.write("empty.inc", "");
  const Compiled compiled =
      must(box.load({{.header = repeated("#include \"empty.inc\"\n", 40000)}}));
  CHECK(codes_of(compiled.preset.warnings) == std::vector<std::string>(20, "not-in-retroarch"));
  box.write("many.inc", repeated("#include \"empty.inc\"\n", 1023));
  check_limit(262144, [&](std::size_t count) {
    box.write_preset({{.header = repeated("#include \"many.inc\"\n", count / 1024) +
                                 repeated("#include \"empty.inc\"\n", count % 1024)}});
    return box.open();
  });
}

TEST_CASE("A whole load is held to a budget, which the host may raise", "[loader]") {
  const Sandbox box;
  constexpr std::uint64_t kMebibyte = 1 << 20;
  const auto check_budget = [&](const char* part) {
    const auto load_within = [&](std::uint64_t budget) {
      return Context({.no_cache = true, .load_budget = budget})
          .load(box.path("p.slangp"), Spirv{}, {}, {.decode_textures = true});
    };
    const Diagnostic error = refusal(load_within(2 * kMebibyte));
    CHECK(error.code == "limit");
    CHECK(
        contains(error.message, fmt::format("{} would take more than the budget of 2 MiB", part)));
    CHECK(load_within(8 * kMebibyte));
  };
  // Each of the three textures, and each pass's source, takes 1 MiB.
  for (const char* name : {"a.png", "b.png", "c.png"}) box.write(name, solid_image({512, 512}, {}));
  box.write_preset({{}}, "textures = A;B;C\nA = a.png\nB = b.png\nC = c.png");
  check_budget("textures");
  box.write("long.inc", "//" + std::string(kMebibyte / 4, 'x'));
  box.write_preset(std::vector(3, Shader{.header = repeated("#include \"long.inc\"\n", 4)}));
  check_budget("sources");
  box.write_preset(
      {{.main = "vec4 a_long_name_for_a_sum = vec4(0);\nS0 FragColor = a_long_name_for_a_sum;",
        .header = numbered(13, "#define S{0} S{1} S{1}") +
                  "#define S13 a_long_name_for_a_sum += a_long_name_for_a_sum;"}});
  check_budget("code");
}

TEST_CASE("An array whose length only glslang knows is never spelt out", "[loader]") {
  for (const auto& [declarations, main] :
       {std::pair{"float a[int(4e7)], b[int(4e7)];", "bool same = a == b;"},
        {"const int N = int(exp2(25.0)); float[N] a;", "bool same = (uv.x > 0.0 ? a : a) != (a);"},
        {"struct S { vec4 a[vec4(0).length() << 23]; }; S s[2];", "bool same = s[0] == s[1];"},
        {"float a[2][int(4e7)];", "bool same = a[0] == a[1];"},
        {"layout(push_constant) uniform P { vec4 a[int(4e7)]; } p;", "vec4 b[] = p.a;"}}) {
    const Diagnostic error =
        refusal(Sandbox().load({{.main = main, .declarations = declarations}}));
    INFO(declarations);
    CHECK(contains(error.message, "cannot be checked against the limit"));
  }
  CHECK(Sandbox().load(
      {{.main =
            "if (uv.x == 0.5) fill(taps); FragColor = vec4(taps[0] == 1.0 && taps.length() != 2);",
        .declarations =
            "float taps[int(2.5)]; void fill(out float list[2]) { list[0] = uv.y; }"}}));
}

}  // namespace
}  // namespace halation::test
