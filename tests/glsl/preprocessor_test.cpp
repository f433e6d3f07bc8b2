// Our preprocessor against glslang's, token for token.
#include "glsl/preprocessor.hpp"

#include <cstdlib>
#include <numeric>

#include "core/os/os.hpp"
#include "core/text.hpp"
#include "glsl/glslang.hpp"
#include "loader/open/sources.hpp"
#include "tests/fuzz/memory_files.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/judges.hpp"
#include "tests/support/random_directives.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

// The tokens of glslang's output, with one blank after each. It prints them with blanks between,
// except around brackets and separators.
Result<std::string> glslangs_tokens(std::string text) {
  std::erase(text, '\r');  // RetroArch does this first.
  // glslang's printer throws if a line's first token has column 0, as after a backslash.
  const auto printed = catching([&] { return glslang_preprocess(text); });
  ASSIGN_OR_RETURN(std::string output, printed);
  for (const std::string mark : {"(", ")", "[", "]", ";", ","})
    replace_all(output, mark, " " + mark + " ");
  std::string tokens;
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with('#')) continue;
    for (const std::string_view token : split(line, ' ')) tokens.append(token).append(" ");
  }
  return tokens;
}

Result<std::string> our_tokens(const std::string& text) {
  loader::Sources sources(std::make_shared<MemoryFiles>(
      "s.slang", text + "#pragma stage vertex\n#pragma stage fragment\n"));
  const presets::ShaderSource& source = *sources.shaders.read("/s.slang");
  glsl::TokenCache cache;
  ASSIGN_OR_RETURN(const auto stages,
                   glsl::preprocess(source, cache.lex(source), glsl::compiler_macro));
  std::string tokens;
  for (const glsl::Token& token : stages[index_of(Stage::Fragment)].tokens) {
    if (token.kind != glsl::Token::Kind::Directive) tokens.append(token.text()).append(" ");
  }
  return tokens;
}

std::string outcome(const Result<std::string>& tokens) { return tokens ? *tokens : "(refused)"; }

// Our preprocessor follows glslang 12.0 on x86. From 12.2 on, glslang expands arguments
// differently, and on 32-bit ARM its #if shifts differently and its exceptions cannot be caught.
bool can_glslang_judge() {
  return glsl::compiler_version().starts_with("glslang 12.0.") &&
         !(is_under_qemu() && sizeof(void*) == 4);
}

constexpr std::uint32_t kRecordedSeeds = 1500;
constexpr const char* kRecordedAnswers = "tests/glsl/glslang-12.0-answers.txt";
constexpr const char* kNotCompared = "-";

std::string short_digest(const std::string& text) { return Digest::of(text).hex().substr(0, 12); }

// glslang must not see what passes a limit, and its reading of the rest is garbage.
bool is_comparable(const Result<std::string>& ours) {
  return ours || ours.error().code == "glsl-error";
}

std::string glslangs_answer(const std::string& text) {
  const Result<std::string> theirs = glslangs_tokens(text);
  if (!theirs && theirs.error().code == "internal-error") return kNotCompared;
  return short_digest(outcome(theirs));
}

// Each line has the digest of one seed's text, and that of glslang's tokens for it.
void record_answers() {
  REQUIRE(can_glslang_judge());
  std::string lines;
  for (std::uint32_t seed = 0; seed < kRecordedSeeds; ++seed) {
    const std::string text = random_directives(seed);
    lines += fmt::format("{} {}\n", short_digest(text),
                         is_comparable(our_tokens(text)) ? glslangs_answer(text) : kNotCompared);
  }
  must(os::write_atomically(source_path(kRecordedAnswers), lines, false));
}

// `answer_for` takes a seed and its text, and returns the digest of glslang's tokens.
template <class Answer>
void compare_with_glslang(const std::vector<std::uint32_t>& all, Answer answer_for) {
  std::size_t accepted = 0;
  std::size_t refused = 0;
  std::size_t unsure = 0;
  for (const std::uint32_t seed : all) {
    const std::string text = random_directives(seed);
    const Result<std::string> ours = our_tokens(text);
    const std::string theirs = is_comparable(ours) ? answer_for(seed, text) : kNotCompared;
    if (theirs == kNotCompared) {
      ++unsure;
      continue;
    }
    if (short_digest(outcome(ours)) != theirs) {
      FAIL_CHECK(
          "seed " << seed << "\n"
                  << text << "\nours: " << (ours ? *ours : to_string(ours.error()))
                  << (can_glslang_judge() ? "\nglslang's: " + outcome(glslangs_tokens(text)) : ""));
    }
    ++(ours ? accepted : refused);
  }
  fmt::print("{} alike, {} refused by both, {} not compared\n", accepted, refused, unsure);
  CHECK(accepted > refused);
  CHECK(refused > 0);
  CHECK(unsure < accepted / 8);
}

TEST_CASE("Random directives and macros give glslang's tokens, or its refusal",
          "[random-directives]") {
  SKIP_IF(!can_glslang_judge(),
          glsl::compiler_version() + " on this system is not the one that we follow");
  compare_with_glslang(seeds(kRecordedSeeds), [](std::uint32_t /*seed*/, const std::string& text) {
    return glslangs_answer(text);
  });
}

TEST_CASE("Random directives and macros give the answers recorded from glslang 12.0", "[glsl]") {
  if (std::getenv("HALATION_WRITE_GOLDEN") != nullptr) record_answers();
  const std::string recorded = must(os::native_files()->read(source_path(kRecordedAnswers)));
  const auto lines = split(recorded, '\n');
  std::vector<std::uint32_t> all(kRecordedSeeds);
  std::iota(all.begin(), all.end(), 0U);
  compare_with_glslang(all, [&](std::uint32_t seed, const std::string& text) {
    INFO("The generator has changed, so record the answers again; see docs/contributing.md.");
    const auto digests = split(lines.at(seed), ' ');
    REQUIRE(digests.at(0) == short_digest(text));
    return std::string(digests.at(1));
  });
}

TEST_CASE("Where glslang departs from C, so does our preprocessor", "[glsl]") {
  const std::pair<const char*, const char*> cases[] = {
      {"#define n (n + 1)\n#define ID(a) a\nID(n)", "( ( n + 1 ) + 1 ) "},
      {"#if defined(__VERSION__) || defined __LINE__\nyes\n#else\nno\n#endif", "no "},
      {"#define SIZE-1\nSIZE", "SIZE "},
      {"#define px * 2\n3px", "3 * 2 "},
      {"#define JOIN(a, b) a ## b\n#define CAT(a, b) JOIN(a, b)\nCAT(x, y z) JOIN(x, y z)",
       "xyz xy z "},
      {"#if (-2147483647 - 1) / -1 == 0\nzero\n#endif", "zero "},
      {"#if 0\n##if 1\n#endif\nhidden\n#endif", ""},
      {"#undef VULKAN\nVULKAN __FILE__ \\\n__LINE__", "VULKAN 0 4 "},
      {"#define ID(a) a\nID(__LINE__\n) ID(ID(\n__LINE__\n))", "3 6 "},
      {"#define JOIN(a, b) a ## b\nJOIN(1, 2)", "(refused)"},
      {"#define HAS defined(X)\n#if HAS\n#endif", "(refused)"},
      {"#if 1u\n#endif", "(refused)"},
      {"#if 0\n09\n#endif", "(refused)"},
      {"#if 1\n#endif X", "(refused)"}};
  for (const auto& [lines, expected] : cases) {
    const std::string text = fmt::format("#version 450\n{}\n", lines);
    INFO(text);
    CHECK(outcome(our_tokens(text)) == expected);
    if (can_glslang_judge()) CHECK(outcome(glslangs_tokens(text)) == expected);
  }
}

TEST_CASE("What glslang would garble is refused, and not guessed at", "[glsl]") {
  for (const char* use : {"JOIN(x,) ;", "JOIN(x, .y)", "JOIN(x, 1.5)"}) {
    CHECK(refusal(our_tokens(fmt::format("#version 450\n#define JOIN(a, b) a ## b\n{}\n", use)))
              .code == "unsupported");
  }
}

TEST_CASE("A shader draws the same slim and whole, with macros across its files", "[glsl]") {
  TestStage stage(Host::Gl);
  stage.write("three.inc", "3.0\n");
  stage.write("line.inc",
              "\n\nconst int kLine = __LINE__;\n#line 70\nconst int kSet = __LINE__;\n#if "
              "1\n#endif\nconst int kReset = __LINE__;\n");
  stage.write("comment.inc", "ends here */ + 2.0\n");
  const std::pair<Shader, int> cases[] = {
      {{.declarations =
            "#define TWICE(x) (x) * 2.0\nconst float R = TWICE(\n#include \"three.inc\"\n);"},
       6},
      {{.declarations = "#define R 1.0 /* a comment that\n#include \"comment.inc\""}, 3},
      // RetroArch numbers each file's lines from 1, and again after each #endif.
      {{.declarations = "#include \"line.inc\"\nconst float R = kLine + kSet + kReset;"},
       3 + 70 + 8},
      {{.declarations = "#if 1\nconst float R = 4f;\n#endif"}, 4},
      {{.declarations = "#define N (1)\nfloat[1] f(float a) { return float[](1); }\n"
                        "float[N] f(int a) { return float[](2); }\n#define R f(1)[0]"},
       2},
      {{.declarations =
            "float f(float a) { return 1.0; }\nstruct S { float x; } g() { return S(5.0); }\n"
            "float f(int a) { S s = S(7.0); return s.x; }\n#define R f(1)"},
       7}};
  for (auto [shader, red] : cases) {
    shader.main = "FragColor = vec4((R) / 255.0);";
    INFO(shader.text());
    for (const bool whole : {false, true}) {
      stage.chain = stage.make_chain({shader}, "", {.whole_source = whole});
      stage.draw(gradient({1, 1}));
      CHECK(pixel(stage.picture(), 0, 0)[0] == red);
    }
  }
}

TEST_CASE("An error is placed on the author's line, whatever joins or expands there", "[glsl]") {
  const std::pair<const char*, const char*> cases[] = {
      {"#define BAD nonsense\nfloat a = 1.0;\nfloat b = BAD;\nfloat c;", "float b = BAD;"},
      {"float a = 1.0 + \\\n  nonsense;", "nonsense;"},
      {"float a; /* one\ntwo */ float b = nonsense;", "two */ float b = nonsense;"},
      {"#define F(x) x\nfloat a = F(\n1.0); float b = nonsense;", "1.0); float b = nonsense;"},
      {"#error stop here", "#error stop here"},
      {"#ifdef X", "#ifdef X"},
      {"float a; /* never closed", "float a; /* never closed"},
      {"#pragma parameter P \"a\\qb\" 0 0 1", "#pragma parameter P \"a\\qb\" 0 0 1"}};
  for (const auto& [lines, blamed] : cases) {
    const Diagnostic error =
        refusal(Sandbox().load({{.declarations = lines}}, "", Spirv{}, {.whole_source = true}));
    CHECK(error.code == "glsl-error");
    CHECK(error.source_line == blamed);
  }
  // A label is no code, so only a check minds its backslash.
  CHECK(must(Sandbox().load({{.header = cases[7].first}})).preset.parameters.at(0).label ==
        "a\\qb");
}

}  // namespace
}  // namespace halation::test
