#include "tests/corpus/corpus.hpp"

#include <algorithm>

#include "core/path.hpp"
#include "runtime/vulkan/requirements.hpp"
#include "tests/support/small_devices.hpp"
#include "tests/support/spirv_tools.hpp"

namespace halation::test {
namespace {

TEST_CASE("Only the presets that are broken in themselves fail, each for its cause",
          "[corpus-check]") {
  const auto broken = broken_presets();
  const auto report = [&](const PresetReport& each) {
    const auto known = broken.find(path::relative(corpus_folder(), each.path));
    const auto error = std::ranges::find(each.diagnostics, Severity::Error, &Diagnostic::severity);
    INFO(each.path << "\n" << (each.ok ? "" : to_string(*error)));
    CHECK(each.ok == (known == broken.end()));
    if (!each.ok && known != broken.end()) CHECK(contains(error->message, known->second));
  };
  const BatchSummary summary = must(uncached_context().check(
      {corpus_folder()}, {.targets = {Spirv{}, Glsl{}, Hlsl{}, Msl{}}, .report = report}));
  CHECK(summary.failed == broken.size());
  fmt::print("{} of {} presets pass\n", summary.presets - summary.failed, summary.presets);
}

TEST_CASE("Every module is valid, and the same however it was compiled", "[corpus-spirv]") {
  const std::vector<std::string> paths = corpus_shaders();
  const auto slim = compile_shaders(paths, {Spirv{}}, 4);
  const auto serial = compile_shaders(paths, {Spirv{}}, 1);
  const auto whole = compile_shaders(paths, {Spirv{}}, 0, true);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    INFO(paths[i]);
    const AnyProgram program = must(slim[i].results[0])->program;
    CHECK(validation_errors(program.vertex.code) + validation_errors(program.fragment.code) == "");
    CHECK(program == must(serial[i].results[0])->program);
    CHECK(program == must(whole[i].results[0])->program);
  }
  // Slim text that does not compile is retried whole, which would hide the fault and lose the
  // speed.
  const auto fallbacks = std::ranges::count(slim, false, &ShaderJob::was_slimmed);
  CHECK(fallbacks == 0);
  fmt::print("{} shaders, {} of which fell back to their whole source\n", paths.size(), fallbacks);
}

TEST_CASE("Every shader fits the varyings and the features that Vulkan guarantees",
          "[corpus-spirv]") {
  const std::vector<std::string> paths = corpus_shaders();
  vulkan::Device smallest;
  smallest.properties.limits = smallest_vulkan_limits({});
  for (const ShaderJob& job : compile_shaders(paths, {Spirv{}})) {
    const Result<> fits = vulkan::check_requirements(smallest, must(job.results[0])->program);
    INFO(job.path);
    CHECK((fits ? "" : fits.error().message) == "");
  }
}

TEST_CASE("Every preset, saved in full and loaded again, is equal", "[corpus-saving]") {
  const Sandbox box;
  const Context context = box.cached_context();
  for_each_corpus_preset([&](const Preset& preset) {
    INFO(preset.path);
    must(context.save(preset, box.path("saved.slangp"), SaveForm::Full));
    const Preset again = must(context.open(box.path("saved.slangp")));
    CHECK((again.passes == preset.passes && again.textures == preset.textures &&
           again.parameters == preset.parameters));
  });
}

}  // namespace
}  // namespace halation::test
