// Every corpus shader, on every target, before real compilers.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/bytes.hpp"
#include "core/files/path.hpp"
#include "core/images/codec.hpp"
#include "core/os/os.hpp"
#include "core/tasks/memo.hpp"
#include "tests/corpus/corpus.hpp"
#include "tests/support/hlsl_round_trip.hpp"
#include "tests/support/judges.hpp"
#include "tests/support/microsoft_judges.hpp"
#include "tests/support/stage.hpp"
#include "tests/support/wgpu_host.hpp"

namespace halation::test {
namespace {

using Judge = std::function<std::string(const AnyProgram&)>;

Digest digest_of_code(const AnyProgram& program) {
  return digest_of(program.vertex.code, program.fragment.code);
}

// The judges take most of an hour, so with HALATION_VERDICTS naming a folder, a program that has
// passed before is not judged again.
std::string remembered_verdict(const std::string& name, const AnyProgram& program,
                               const Judge& judge) {
  const char* folder = std::getenv("HALATION_VERDICTS");
  if (folder == nullptr) return judge(program);
  const std::string file = fmt::format("{}/{}/{}", folder, name, digest_of_code(program).hex());
  if (os::native_files()->read(file)) return "";
  std::string verdict = judge(program);
  if (verdict.empty()) must(os::write_atomically(file, "", false));
  return verdict;
}

// Every shader of the corpus must compile for the target.
struct CorpusCode {
  explicit CorpusCode(AnyTarget target, const targets::SamplerKey& samplers = {})
      : name(to_string(target)) {
    for (const loader::ShaderJob& job : compile_shaders(paths, {target}, 0, false, samplers))
      programs.push_back(must(job.results[0])->program);
  }

  std::vector<std::string> ask(const char* judge_name, const Judge& judge, bool in_parallel) const {
    std::vector<std::string> verdicts(paths.size());
    Memo<Digest, std::string> known;
    const auto ask_one = [&](std::size_t i) {
      verdicts[i] = known.get(digest_of_code(programs[i]), [&] {
        return remembered_verdict(name + " " + judge_name, programs[i], judge);
      });
    };
    if (in_parallel) Scheduler(0).for_each(paths.size(), ask_one);
    for (std::size_t i = 0; !in_parallel && i < paths.size(); ++i) ask_one(i);
    return verdicts;
  }

  // None may be rejected, and at least `percent` must pass. `gaps` are parts of the complaints
  // that are no verdict: time-outs, and the judge's own shortcomings.
  void require(const std::string& judge_name, const std::vector<std::string>& verdicts,
               std::size_t percent = 100, const std::vector<std::string_view>& gaps = {}) const {
    std::size_t passed = 0;
    std::size_t apart = 0;
    std::size_t rejected = 0;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const bool is_apart = std::ranges::any_of(
          gaps, [&](std::string_view gap) { return contains(verdicts[i], gap); });
      ++(verdicts[i].empty() ? passed : is_apart ? apart : rejected);
      if (!verdicts[i].empty())
        fmt::print("{}\t{}\t{}\n", judge_name, path::relative(corpus_folder(), paths[i]),
                   verdicts[i]);
    }
    fmt::print("{} {}: {} pass, {} without a verdict, {} rejected\n", name, judge_name, passed,
               apart, rejected);
    std::fflush(stdout);
    CHECK(rejected == 0);
    CHECK(passed * 100 >= paths.size() * percent);
  }

  std::string name;
  std::vector<std::string> paths = corpus_shaders();
  std::vector<AnyProgram> programs;
};

TEST_CASE("Mesa and glslang take the corpus as GLSL and ES", "[corpus-glsl]") {
  for (const Glsl target : {Glsl{150}, Glsl{330}, Glsl{450}, Glsl{300, true}, Glsl{320, true}}) {
    const CorpusCode code(target);
    const auto gpu = must(headless::Gpu::open(target.es ? headless::Api::Gles : headless::Api::Gl));
    const Judge mesa = [&](const AnyProgram& program) {
      return mesa_verdict(gpu->handles().gl, program);
    };
    const Judge glslang = [&](const AnyProgram& program) {
      return glslang_verdict(program, AnyTarget(target).language);
    };
    code.require("glslang", code.ask("glslang", glslang, true));
    code.require("Mesa", code.ask("Mesa", mesa, false));
  }
}

TEST_CASE("glslang takes the corpus as ES with the border emulated", "[corpus-glsl]") {
  const CorpusCode code(Glsl{300, true}, {borders_in_every_slot()});
  const Judge glslang = [](const AnyProgram& program) {
    return glslang_verdict(program, Language::GlslEs);
  };
  code.require("glslang", code.ask("glslang", glslang, true));
}

TEST_CASE("glslang takes the corpus as HLSL", "[corpus-hlsl]") {
  const CorpusCode code(Hlsl{});
  const Judge glslang = [](const AnyProgram& program) {
    return glslang_verdict(program, Language::Hlsl);
  };
  code.require("glslang", code.ask("glslang", glslang, true));
}

TEST_CASE("vkd3d-compiler takes the corpus", "[corpus-vkd3d]") {
  REQUIRE(has_vkd3d());
  const CorpusCode code(Hlsl{});
  const Judge vkd3d = [](const AnyProgram& program) { return vkd3d_verdict(program, 4); };
  code.require("vkd3d", code.ask("vkd3d", vkd3d, true), 85,
               {kTimedOut, "not yet implemented", "Function \"isnan\" is not defined"});
}

void check_with_microsoft(const std::string& name) {
  constexpr int kSeconds = 5;
  const auto compilers = microsoft_compilers();
  const auto compiler = std::ranges::find(compilers, name, &MicrosoftCompiler::name);
  REQUIRE(compiler != compilers.end());
  const CorpusCode code(Hlsl{});
  code.require(name, microsoft_verdicts(*compiler, code.programs, kSeconds), 95, {kTimedOut});
}

TEST_CASE("FXC takes the corpus", "[corpus-fxc]") { check_with_microsoft("fxc"); }
TEST_CASE("DXC takes the corpus", "[corpus-dxc]") { check_with_microsoft("dxc"); }

TEST_CASE("clang takes the corpus as MSL", "[corpus-msl]") {
  const CorpusCode code(Msl{});
  code.require("clang", code.ask("clang", clang_verdict, true));
}

// With HALATION_WGSL_FOLDER set, each stage is also written there, for web/tests/dawn.js.
TEST_CASE("wgpu takes the corpus as WGSL, plain and baked", "[corpus-wgsl]") {
  std::set<std::string> stages;
  const auto add = [&](const AnyProgram& program) {
    stages.insert({program.vertex.code, program.fragment.code});
  };
  const CorpusCode plain(Wgsl{}, {borders_in_every_slot()});
  std::ranges::for_each(plain.programs, add);
  const Context context = uncached_context();
  std::set<std::string> baked;
  for_each_corpus_preset([&](const Preset& preset) {
    const std::size_t before = baked.size();
    for (const Pass& pass : preset.passes) baked.insert(pass.path);
    if (baked.size() == before) return;
    for (const auto& pass : must(context.compile(preset, AnyTarget(Wgsl{}), {.bake = true})).passes)
      add(*pass.program);
  });
  // Only broken presets use the remaining shaders.
  for (const std::string& path : plain.paths) {
    if (!baked.insert(path).second) continue;
    reflect::BakedValues values;
    for (const Parameter& each : must(context.open(path)).parameters)
      values[each.name] = each.value;
    add(must(compile_shaders({path}, {Wgsl{}}, 0, false, {}, values)[0].results[0])->program);
  }

  const char* const folder = std::getenv("HALATION_WGSL_FOLDER");
  for (const std::string& code : stages) {
    if (folder != nullptr)
      must(os::write_atomically(fmt::format("{}/{}.wgsl", folder, Digest::of(code).hex()), code,
                                false));
    CHECK(WgpuHost::takes(code));
  }
  fmt::print("{} shaders, plain and baked, give {} stages\n", baked.size(), stages.size());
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
    Chain chain =
        must(gpu->create_chain(context, std::move(compiled),
                               {.output_alpha = OutputAlpha::Shader, .no_color_conversion = true}));
    must(gpu->set_output({512, 384}));
    for (std::uint64_t frame = 1; frame <= 3; ++frame) {
      must(gpu->set_input(headless::scrolled(input, frame)));
      must(gpu->draw(chain,
                     {.input_size = input.size, .output_size = {512, 384}, .frame_count = frame}));
    }
    return must(gpu->read_output());
  };
  // This preset's noise is a hash of sin(), which magnifies any rounding.
  constexpr std::string_view kException = "crt/newpixie-crt.slangp";
  constexpr int kMostUnconverted = 5;
  int drawn = 0;
  int unconverted = 0;
  for (auto path = paths.begin(); path != paths.end() && drawn < 50; ++path) {
    INFO(*path);
    const Compiled hlsl = must(context.load(*path, AnyTarget(Hlsl{})));
    const auto converted = catching([&] { return Result(hlsl_to_spirv(hlsl)); });
    if (!converted) {
      fmt::print("apart\t{}\t{}\n", *path, converted.error().message);
      CHECK(contains(converted.error().message, kTimedOut));
      REQUIRE(++unconverted <= kMostUnconverted);
      continue;
    }
    const double decibels =
        psnr(draw(*converted), draw(must(context.load(*path, AnyTarget(Spirv{})))));
    fmt::print("{:.1f}\t{}\n", decibels, *path);
    std::fflush(stdout);
    const bool is_exception = path::relative(corpus_folder(), *path) == kException;
    CHECK(decibels >= (is_exception ? 45 : 50));
    drawn += is_exception ? 0 : 1;
  }
  CHECK(drawn == 50);
}

}  // namespace
}  // namespace halation::test
