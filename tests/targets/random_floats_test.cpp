// Random programs whose floats leave the range that GLSL defines, drawn baked and unbaked.
#include <fmt/ranges.h>

#include "runtime/baking/fixed_sizes.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/random_float_program.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

constexpr Size kSize{4, 4};

// Returns the pixels that differ by more than rounding.
std::string differences(const Image& actual, const Image& expected) {
  std::string text;
  for (std::uint32_t i = 0; i < kSize.width * kSize.height; ++i) {
    const std::uint32_t x = i % kSize.width;
    const std::uint32_t y = i / kSize.width;
    if (is_near(pixel(actual, x, y), pixel(expected, x, y))) continue;
    text += fmt::format("({}, {}) is {}, not {}. ", x, y, fmt::join(pixel(actual, x, y), " "),
                        fmt::join(pixel(expected, x, y), " "));
  }
  return text;
}

TEST_CASE("Random programs of floats draw the same unbaked, baked, and baked with sizes",
          "[random-programs]") {
  using Case = std::pair<Host, AnyTarget>;
  const auto [host, target] = GENERATE(Case{Host::Vulkan, Spirv{}}, Case{Host::Gl, Glsl{330}});
  TestStage stage(host);
  stage.set_output(kSize);
  const Context context = stage.cached_context();
  const auto draw = [&](Result<Compiled> compiled) {
    stage.gpu->wait();
    stage.chain =
        must(stage.gpu->create_chain(context, must(std::move(compiled)), stage.chain_options));
    stage.draw(gradient(kSize));
    return stage.picture();
  };
  for (const std::uint32_t seed : seeds(60)) {
    const Shader shader = random_float_program(seed);
    INFO("seed " << seed << " on " << to_string(target) << "\n" << shader.text());
    const std::string path = stage.write(fmt::format("{}.slang", seed), shader);
    const Compiled compiled = must(context.load(path, target));
    const Image unbaked = draw(compiled);
    CHECK(differences(draw(context.load(path, target, {}, {.bake = true})), unbaked) == "");
    CHECK(differences(draw(runtime::compile_for_sizes(context, compiled.preset, target,
                                                      {.bake = true}, kSize, kSize)),
                      unbaked) == "");
  }
}

}  // namespace
}  // namespace halation::test
