#include "tests/corpus/corpus.hpp"

#include <algorithm>

#include "core/files/path.hpp"
#include "core/images/codec.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "runtime/graph/formats.hpp"
#include "runtime/vulkan/requirements.hpp"
#include "tests/support/small_devices.hpp"
#include "tests/support/spirv_tools.hpp"

namespace halation::test {
namespace {

TEST_CASE("Only the presets that are broken in themselves fail, each for its cause",
          "[corpus-check]") {
  auto broken = broken_presets();
  // A file of values that a preset refers to passes `check`, though it cannot be opened alone.
  std::erase_if(broken, [](const auto& each) {
    if (each.second != "no 'shaders' key") return false;
    const std::string path = corpus_folder() + "/" + each.first;
    CHECK(contains(refusal(uncached_context().open(path)).message, each.second));
    return true;
  });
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
  const auto fallbacks = std::ranges::count(slim, false, &loader::ShaderJob::was_slimmed);
  CHECK(fallbacks == 0);
  fmt::print("{} shaders, {} of which fell back to their whole source\n", paths.size(), fallbacks);
}

TEST_CASE("Every shader fits the varyings and the features that Vulkan guarantees",
          "[corpus-spirv]") {
  const std::vector<std::string> paths = corpus_shaders();
  runtime::vulkan::Device smallest;
  smallest.properties.limits = smallest_vulkan_limits({});
  for (const loader::ShaderJob& job : compile_shaders(paths, {Spirv{}})) {
    const Result<> fits =
        runtime::vulkan::check_requirements(smallest, must(job.results[0])->program);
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

TEST_CASE("Every preset draws at 4K within the default budgets", "[corpus-budgets]") {
  const Sandbox box;
  const Context context = box.cached_context();
  std::uint64_t most_textures = 0;
  std::uint64_t most_images = 0;
  std::map<std::string, Size> sizes;
  for_each_corpus_preset([&](const Preset& preset) {
    INFO(preset.path);
    Compiled compiled = must(context.compile(preset, AnyTarget(Spirv{})));
    // Planning needs only the textures' sizes, and decoding them all would take many minutes.
    std::map<std::string, std::uint64_t> costs;
    for (const Texture& texture : preset.textures) {
      if (!sizes.contains(texture.path))
        sizes[texture.path] = must(image_size(must(os::native_files()->read(texture.path))));
      const Size size = sizes[texture.path];
      costs[texture.path] = std::uint64_t{4} * size.width * size.height +
                            os::native_files()->status(texture.path).size;
      compiled.images.push_back(std::make_shared<const Image>(Image{size}));
    }
    std::uint64_t textures = 0;
    for (const auto& [path, cost] : costs) textures += cost;
    Chain chain = must(Chain::create(context, share(std::move(compiled)), DeviceTraits{},
                                     {.memory_budget = UINT64_MAX}));
    std::uint64_t images = 0;
    for (const PlannedImage& image :
         must(chain.plan({.input_size = {640, 480}, .output_size = {3840, 2160}}))->images) {
      const bool is_ours =
          image.role == PlannedImage::Role::Target || image.role == PlannedImage::Role::Texture;
      images += is_ours ? runtime::bytes_of(image) : 0;
    }
    CHECK(images <= limits::kChainBudget);
    most_textures = std::max(most_textures, textures);
    most_images = std::max(most_images, images);
  });
  CHECK(most_textures <= limits::kLoadBudget);
  fmt::print("At most {} MiB of textures and {} MiB of images\n", most_textures / limits::kMebibyte,
             most_images / limits::kMebibyte);
}

}  // namespace
}  // namespace halation::test
