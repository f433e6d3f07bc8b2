// Every corpus shader, on every target, before real compilers.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/image_codec.hpp"
#include "core/os.hpp"
#include "core/path.hpp"
#include "tests/corpus/corpus.hpp"
#include "tests/support/hlsl_round_trip.hpp"
#include "tests/support/judges.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

using Judge = std::function<std::string(const AnyProgram&)>;

struct Tally {
  std::size_t passed = 0;
  std::size_t refused = 0;  // By us, with the reason.
  std::size_t apart = 0;    // Time-outs, and the judge's own gaps.
  std::size_t rejected = 0;
};

// The judges take most of an hour, so with HALATION_VERDICTS naming a folder, a program that has
// passed or timed out before is not judged again.
std::string remembered_verdict(const char* name, const AnyProgram& program, const Judge& judge) {
  const char* folder = std::getenv("HALATION_VERDICTS");
  if (folder == nullptr) return judge(program);
  const std::string file = fmt::format("{}/{}/{}", folder, name, digest_of(program).hex());
  if (const auto known = os::native_files()->read(file)) return *known;
  std::string verdict = judge(program);
  if (verdict.empty() || verdict == kTimedOut) must(os::write_atomically(file, verdict, false));
  return verdict;
}

// `gaps` are parts of the complaints that are the judge's own shortcomings.
Tally judge_all(const char* name, const std::vector<std::string>& paths,
                const std::vector<std::vector<ProgramResult>>& programs, std::size_t column,
                const Judge& judge, bool in_parallel,
                const std::vector<std::string_view>& gaps = {}) {
  std::vector<std::string> verdicts(paths.size());
  Memo<Digest, std::string> known;
  const auto ask = [&](std::size_t i) {
    const ProgramResult& stored = programs[i][column];
    verdicts[i] = !stored ? stored.error().message : known.get(digest_of((*stored)->program), [&] {
      return remembered_verdict(name, (*stored)->program, judge);
    });
  };
  if (in_parallel) Workers(0).for_each(paths.size(), ask);
  for (std::size_t i = 0; !in_parallel && i < paths.size(); ++i) ask(i);

  Tally tally;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const bool is_apart =
        std::ranges::any_of(gaps, [&](std::string_view gap) { return contains(verdicts[i], gap); });
    const bool is_refused =
        !programs[i][column] && contains(verdicts[i], "the lowest version that can");
    ++(verdicts[i].empty() ? tally.passed
       : is_refused        ? tally.refused
       : is_apart          ? tally.apart
                           : tally.rejected);
    if (!verdicts[i].empty())
      fmt::print("{}\t{}\t{}\n", name, path::relative(corpus_folder(), paths[i]), verdicts[i]);
  }
  fmt::print("{}: {} pass, {} refused, {} apart, {} rejected\n", name, tally.passed, tally.refused,
             tally.apart, tally.rejected);
  std::fflush(stdout);
  CHECK(tally.rejected == 0);
  return tally;
}

TEST_CASE("Mesa and glslang take the corpus as GLSL and ES", "[corpus-glsl]") {
  const std::vector<std::string> paths = corpus_shaders();
  const std::vector<AnyTarget> targets{Glsl{450}, Glsl{330}, Glsl{320, true}, Glsl{300, true}};
  const auto programs = compile_shaders(paths, targets);
  for (std::size_t column = 0; column < targets.size(); ++column) {
    const AnyTarget target = targets[column];
    const auto gpu = must(headless::Gpu::open(
        target.language == Language::Glsl ? headless::Api::Gl : headless::Api::Gles));
    const Judge mesa = [&](const AnyProgram& program) {
      return mesa_verdict(gpu->handles().gl, program);
    };
    const Judge glslang = [&](const AnyProgram& program) {
      return glslang_verdict(program, target.language);
    };
    judge_all((to_string(target) + " glslang").c_str(), paths, programs, column, glslang, true);
    const Tally tally =
        judge_all((to_string(target) + " Mesa").c_str(), paths, programs, column, mesa, false);
    CHECK(tally.refused <= (column % 2 == 0 ? 0 : paths.size() / 100));
  }
}

TEST_CASE("glslang and vkd3d-compiler take the corpus as HLSL", "[corpus-hlsl]") {
  const std::vector<std::string> paths = corpus_shaders();
  const auto programs = compile_shaders(paths, {Hlsl{}});
  judge_all(
      "hlsl:50 glslang", paths, programs, 0,
      [](const AnyProgram& program) { return glslang_verdict(program, Language::Hlsl); }, true);
  if (!has_vkd3d()) return;
  judge_all("hlsl:50 vkd3d", paths, programs, 0,
            [](const AnyProgram& program) { return vkd3d_verdict(program, 4); }, true,
            {kTimedOut, "not yet implemented", "Function \"isnan\" is not defined"});
}

TEST_CASE("clang takes the corpus as MSL", "[corpus-msl]") {
  const std::vector<std::string> paths = corpus_shaders();
  CHECK(judge_all("msl:2.0 clang", paths, compile_shaders(paths, {Msl{}}), 0, clang_verdict, true)
            .passed == paths.size());
}

double psnr(const Image& a, const Image& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    squares += i % 4 == 3 ? 0 : std::pow(a.pixels[i] - b.pixels[i], 2);
  return 10 * std::log10(255.0 * 255.0 * 0.75 * static_cast<double>(a.pixels.size()) / squares);
}

TEST_CASE("HLSL draws what SPIR-V draws, on 50 presets", "[corpus-hlsl-pictures]") {
  // Bezels are more than half of the corpus, and take minutes each.
  std::vector<std::string> paths;
  for_each_corpus_preset([&](const Preset& preset) {
    if (!contains(preset.path, "/bezel/")) paths.push_back(preset.path);
  });
  std::ranges::sort(paths, {}, [](const std::string& path) {
    return Digest::of(path::relative(corpus_folder(), path));
  });
  const auto gpu = must(headless::Gpu::open(headless::Api::Vulkan));
  const Image input =
      must(decode_image(must(os::native_files()->read(source_path("examples/crt/scene.png")))));
  const Context context = uncached_context();
  const auto draw = [&](Compiled compiled) {
    Chain chain = must(gpu->create_chain(context, std::move(compiled)));
    must(gpu->set_output({512, 384}));
    for (std::uint64_t frame = 1; frame <= 3; ++frame) {
      must(gpu->set_input(headless::scrolled(input, frame)));
      must(gpu->draw(chain,
                     {.input_size = input.size, .output_size = {512, 384}, .frame_count = frame}));
    }
    return must(gpu->read_output());
  };
  int matched = 0;
  int missed = 0;
  for (auto path = paths.begin(); path != paths.end() && matched < 50; ++path) {
    const Compiled hlsl = must(context.load(*path, AnyTarget(Hlsl{})));
    const auto converted = catching("judge", [&] { return Result(hlsl_to_spirv(hlsl)); });
    if (!converted) {
      fmt::print("apart\t{}\t{}\n", *path, converted.error().message);
      continue;
    }
    const double decibels =
        psnr(draw(*converted), draw(must(context.load(*path, AnyTarget(Spirv{})))));
    fmt::print("{:.1f}\t{}\n", decibels, *path);
    std::fflush(stdout);
    ++(decibels >= 50 ? matched : missed);
    CHECK(decibels >= 45);
  }
  CHECK(matched == 50);
  // Noise that is a hash of sin() magnifies any rounding. docs/targets.md names the one preset.
  CHECK(missed <= 1);
}

}  // namespace
}  // namespace halation::test
