// Random valid programs, drawn against their own arithmetic and put before each target's judge.
#include <regex>

#include "core/text.hpp"
#include "core/unicode.hpp"
#include "tests/corpus/corpus.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/hlsl_round_trip.hpp"
#include "tests/support/judges.hpp"
#include "tests/support/microsoft_judges.hpp"
#include "tests/support/random_program.hpp"
#include "tests/support/spirv_tools.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

constexpr Size kSize{4, 4};
constexpr int kJudgeSeconds = 20;

struct Subject {
  std::uint32_t seed;
  RandomProgram program;
  std::string path;
};

// Makes a program take its row from a parameter, and for odd seeds its column too. Baking then
// knows some of its values, or all of them.
RandomProgram with_parameters(RandomProgram program, std::uint32_t seed) {
  const std::uint32_t row = seed / 2 % kSize.height;
  const std::uint32_t column = seed / 8 % kSize.width;
  Shader& shader = program.shader;
  shader.members = "float ROW; float COLUMN;";
  shader.header += fmt::format(
      "\n#pragma parameter ROW \"\" {} 0 9\n#pragma parameter COLUMN \"\" {} 0 9", row, column);
  replace_all(shader.declarations, "gl_FragCoord.y", "ROW");
  if (seed % 2 == 1) replace_all(shader.declarations, "gl_FragCoord.x", "COLUMN");
  const Image whole = program.picture;
  for (std::size_t i = 0; i < whole.pixels.size(); ++i) {
    const std::size_t x = seed % 2 == 1 ? column : i / 4 % kSize.width;
    program.picture.pixels[i] = whole.pixels[(std::size_t{row} * kSize.width + x) * 4 + i % 4];
  }
  return program;
}

void check_pictures(const std::vector<Subject>& subjects, Host host, AnyTarget target,
                    const CompileOptions& options = {}) {
  TestStage stage(host);
  const Context context = stage.cached_context();
  for (const auto& [seed, program, path] : subjects) {
    INFO("seed " << seed << " on " << to_string(target) << "\n" << program.shader.text());
    stage.gpu->wait();
    Compiled compiled = must(context.load(path, target, {}, options));
    if (host == Host::Hlsl) compiled = hlsl_to_spirv(std::move(compiled));
    stage.chain = must(stage.gpu->create_chain(context, std::move(compiled), stage.chain_options));
    stage.draw(gradient({1, 1}));
    CHECK(stage.picture().pixels == program.picture.pixels);
    // Mesa says this of a global that main sets, where an earlier function reads it.
    stage.forgive("used uninitialized");
  }
}

std::string verdict(const AnyProgram& program, Language language) {
  if (language == Language::Spirv) return validation_errors(program.fragment.code);
  return language == Language::Msl ? clang_verdict(program) : glslang_verdict(program, language);
}

// FXC says these when it has crashed, or has lost an initialiser.
bool is_fault_of_fxc(const std::string& verdict, const std::string& code) {
  std::smatch unset;
  if (std::regex_search(verdict, unset, std::regex("X4000: variable '(\\w+)'")))
    return std::regex_search(code, std::regex("\\w " + unset.str(1) + "(\\[\\d+\\])* = "));
  return verdict == kTimedOut || contains(fold_case(verdict), "internal error");
}

// Returns the count of programs on which FXC gave no verdict.
std::size_t check_code(const std::vector<Subject>& subjects) {
  const std::vector<AnyTarget> targets{Hlsl{},    Spirv{},         Glsl{150}, Glsl{330},
                                       Glsl{450}, Glsl{300, true}, Msl{}};
  std::vector<std::string> paths;
  for (const Subject& each : subjects) paths.push_back(each.path);
  const auto slim = compile_shaders(paths, targets);
  const auto whole = compile_shaders(paths, {Spirv{}}, 0, true);
  std::vector<AnyProgram> hlsl;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    INFO("seed " << subjects[i].seed << "\n" << subjects[i].program.shader.text());
    CHECK(slim[i].was_slimmed);
    // Every target starts from this module, so what slim code draws, whole code draws.
    CHECK(must(slim[i].results[1])->program == must(whole[i].results[0])->program);
    for (std::size_t column = 0; column < targets.size(); ++column) {
      INFO(to_string(targets[column]));
      CHECK(verdict(must(slim[i].results[column])->program, targets[column].language) == "");
    }
    hlsl.push_back(must(slim[i].results[0])->program);
  }
  std::size_t unjudged = 0;
  for (const MicrosoftCompiler& compiler : microsoft_compilers()) {
    const std::vector<std::string> verdicts = microsoft_verdicts(compiler, hlsl, kJudgeSeconds);
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      INFO("seed " << subjects[i].seed << " before " << compiler.name);
      const bool is_apart =
          compiler.name == "fxc" && is_fault_of_fxc(verdicts[i], hlsl[i].fragment.code);
      if (is_apart)
        fmt::print("seed {} has no verdict of FXC: {}\n", subjects[i].seed, verdicts[i]);
      unjudged += is_apart ? 1 : 0;
      CHECK((is_apart ? "" : verdicts[i]) == "");
    }
  }
  return unjudged;
}

TEST_CASE("Random programs draw what their arithmetic says, and every judge takes them",
          "[random-programs]") {
  constexpr std::size_t kBatch = 50;
  const std::vector<std::uint32_t> all = seeds(40);
  std::size_t unjudged = 0;
  for (std::size_t first = 0; first < all.size(); first += kBatch) {
    const Sandbox box;
    std::vector<Subject> subjects;
    for (const std::uint32_t seed :
         std::span(all).subspan(first, std::min(kBatch, all.size() - first))) {
      const RandomProgram program = random_program(seed, kSize);
      subjects.push_back({seed, program, box.write(fmt::format("{}.slang", seed), program.shader)});
    }
    unjudged += check_code(subjects);
    check_pictures(subjects, Host::Vulkan, Spirv{});
    check_pictures(subjects, Host::Gl, Glsl{330});
    check_pictures(subjects, Host::Gles, Glsl{300, true});
    check_pictures(subjects, Host::Hlsl, Hlsl{});
  }
  fmt::print("{} programs, {} without a verdict of FXC\n", all.size(), unjudged);
  CHECK(unjudged <= 2 + all.size() / 50);
}

TEST_CASE("Random programs draw the same baked and unbaked, and every judge takes the baked code",
          "[random-programs]") {
  const Sandbox box;
  const Context context = box.cached_context();
  std::vector<Subject> subjects;
  for (const std::uint32_t seed : seeds(40)) {
    const RandomProgram program = with_parameters(random_program(seed, kSize), seed);
    const std::string path = box.write(fmt::format("{}.slang", seed), program.shader);
    subjects.push_back({seed, program, path});
    for (const AnyTarget target :
         std::vector<AnyTarget>{Spirv{}, Glsl{330}, Glsl{300, true}, Hlsl{}, Msl{}}) {
      INFO("seed " << seed << " on " << to_string(target) << "\n" << program.shader.text());
      const Compiled baked = must(context.load(path, target, {}, {.bake = true}));
      CHECK(verdict(*baked.passes[0].program, target.language) == "");
    }
  }
  check_pictures(subjects, Host::Vulkan, Spirv{});
  check_pictures(subjects, Host::Vulkan, Spirv{}, {.bake = true});
  check_pictures(subjects, Host::Gl, Glsl{330}, {.bake = true});
  check_pictures(subjects, Host::Hlsl, Hlsl{}, {.bake = true});
}

TEST_CASE("Random programs draw their arithmetic as MSL or as WGSL", "[chosen-programs]") {
  TestStage stage(chosen_or({}).at(0));
  for (const std::uint32_t seed : seeds(40)) {
    const RandomProgram program = with_parameters(random_program(seed, kSize), seed);
    INFO("seed " << seed << "\n" << program.shader.text());
    CHECK(stage.render({program.shader}, "", gradient({1, 1})).pixels == program.picture.pixels);
  }
}

}  // namespace
}  // namespace halation::test
