// The draws that stand in for steps which a device lacks.
#include <algorithm>
#include <cstring>

#include "halation/chain.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

const Frame kFrame{.input_size = {8, 2}, .output_size = {16, 16}};

Chain chain_for(const DeviceTraits& device) {
  const Sandbox box;
  box.write("lut.png", solid_image({4, 4}, {}));
  const Shader reader{.main = "FragColor = texture(Source, uv) + texture(Lut, uv);",
                      .declarations = "layout(binding = 2) uniform sampler2D Lut;"};
  return must(Chain::create(
      uncached_context(),
      share(must(box.load(
          {{}, reader}, "mipmap_input1 = true\ntextures = Lut\nLut = lut.png\nLut_mipmap = true"))),
      device));
}

// Describes each draw to a level above 0 by that level and its size.
std::string levels_drawn(const FramePlan& plan) {
  std::string text;
  for (const Step& step : plan.steps) {
    CHECK(step.kind != Step::Kind::Mipmap);
    if (step.level == 0) continue;
    CHECK(plan.inputs.at(step.first_input).image == step.image);
    text +=
        fmt::format("{}:{}x{} ", step.level, step.viewport.size.width, step.viewport.size.height);
  }
  return text;
}

TEST_CASE("Mipmaps become draws: a pass's in each frame, and a texture's in the first",
          "[runtime]") {
  Chain chain = chain_for({.no_mipmap_generation = true});
  CHECK(must(chain.plan({.output_size = {16, 16}}))->steps.empty());
  CHECK(levels_drawn(*must(chain.plan(kFrame))) == "1:2x2 2:1x1 1:4x1 2:2x1 3:1x1 ");
  const std::size_t before = allocations_so_far();
  const FramePlan* steady = must(chain.plan(kFrame));
  CHECK(allocations_so_far() == before);
  CHECK(levels_drawn(*steady) == "1:4x1 2:2x1 3:1x1 ");
}

TEST_CASE("A clear of a part of the output becomes a draw of black", "[runtime]") {
  Chain chain = chain_for({.no_scissored_clear = true});
  const auto output_draws = [&](const Frame& frame) {
    return std::ranges::count(must(chain.plan(frame))->steps, FramePlan::kOutput, &Step::image);
  };
  Frame frame = kFrame;
  CHECK(output_draws(frame) == 1);
  frame.viewport = {2, 2, {8, 8}};
  CHECK(output_draws(frame) == 2);
  frame.clear_output = true;
  CHECK(output_draws(frame) == 1);
}

TEST_CASE("The draw that stands in for a clear writes the alpha that the last pass masks",
          "[runtime]") {
  Chain chain = chain_for({.no_scissored_clear = true});
  Frame frame = kFrame;
  frame.viewport = {2, 2, {8, 8}};
  const FramePlan* plan = must(chain.plan(frame));
  const auto last = plan->steps.rbegin();
  CHECK(last[0].masks_alpha);
  CHECK_FALSE(last[1].masks_alpha);
  CHECK(last[2].kind == Step::Kind::Clear);
  CHECK(last[2].image == plan->inputs.at(last[1].first_input).image);
  CHECK(last[2].clears_opaque);
}

TEST_CASE("With clip_y_is_up, every pass puts the picture's top at y = +1", "[runtime]") {
  const bool is_up = GENERATE(false, true);
  Chain chain = chain_for({.clip_y_is_up = is_up, .no_mipmap_generation = true});
  const FramePlan* plan = must(chain.plan(kFrame));
  for (const Step& step : plan->steps) {
    std::array<float, 16> mvp{};
    std::memcpy(mvp.data(), &plan->uniform_bytes[step.uniforms.offset], sizeof mvp);
    CHECK(mvp[13] == (is_up ? 1 : -1));
    CHECK(mvp[5] + mvp[13] == (is_up ? -1 : 1));
  }
}

}  // namespace
}  // namespace halation::test
