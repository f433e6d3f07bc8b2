// A chain whose first frame is a paused one.
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

const Shader kAverageOfThree{
    .main = R"(FragColor = (texture(Source, uv) + texture(OriginalHistory1, uv) +
        texture(OriginalHistory2, uv)) / 3.0;)",
    .declarations = R"(layout(binding = 2) uniform sampler2D OriginalHistory1;
        layout(binding = 3) uniform sampler2D OriginalHistory2;)"};

int blue_after(TestStage& stage, int blue, const Frame& frame) {
  stage.draw(gradient({2, 2}, blue), frame);
  return pixel(stage.picture(), 0, 0)[2];
}

TEST_CASE("A chain that starts paused has the paused picture as its history", "[pixels]") {
  TestStage stage(EVERY_HOST);
  stage.use({kAverageOfThree});
  for (int i = 0; i < 3; ++i) CHECK(blue_after(stage, 90, {.paused = true}) == 90);
  CHECK(blue_after(stage, 180, {}) == 120);
  CHECK(blue_after(stage, 180, {.paused = true}) == 120);
  CHECK(blue_after(stage, 180, {}) == 150);
  CHECK(blue_after(stage, 30, {.clear_history = true, .paused = true}) == 30);
  CHECK(blue_after(stage, 30, {.clear_history = true}) == 10);
}

TEST_CASE("A chain that starts paused lets its feedback settle, and then holds still", "[pixels]") {
  TestStage stage(EVERY_HOST);
  // Red counts the frames, and blue comes halfway to the input's in each.
  stage.use({{.main = R"(vec4 last = texture(PassFeedback0, uv);
                  FragColor = vec4(last.r + 1.0 / 255.0, 0, (last.b + texture(Source, uv).b) / 2.0, 1);)",
              .declarations = "layout(binding = 2) uniform sampler2D PassFeedback0;"}});
  const auto pause_for = [&](int frames) {
    for (; frames > 0; --frames) stage.draw(gradient({2, 2}, 200), {.paused = true});
    return pixel(stage.picture(), 0, 0);
  };
  CHECK(is_near(pause_for(12), {12, 0, 200, 255}));
  const Color settled = pause_for(120);
  CHECK(pause_for(3) == settled);
  stage.draw(gradient({2, 2}, 200));
  CHECK(pause_for(3)[0] == settled[0] + 1);
}

TEST_CASE("A preset that is chosen during a pause has its full brightness", "[player][backends]") {
  PlayerStage stage(ANY_BACKEND(Host::Vulkan, Host::Gl));
  must(stage.gpu->set_input(solid_image({2, 2}, {90, 120, 150, 255})));
  stage.frame.paused = true;
  stage.player.load(stage.write_preset({kAverageOfThree}));
  must(stage.player.wait());
  CHECK(stage.color() == Color{90, 120, 150, 255});
}

}  // namespace
}  // namespace halation::test
