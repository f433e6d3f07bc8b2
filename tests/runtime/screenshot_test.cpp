#include <future>

#include "core/images/codec.hpp"
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

// Its picture depends on where each pixel is in the output, as a phosphor mask's does.
const Shader kPlaced{.main =
                         "FragColor = vec4(texture(Source, uv).rg, gl_FragCoord.x / 255.0, 0.5);"};

std::future<Result<Image>> ask_for_screenshot(Player& player, const std::string& path = {}) {
  const auto answer = std::make_shared<std::promise<Result<Image>>>();
  player.screenshot(path, [answer](const Result<Image>& picture) { answer->set_value(picture); });
  return answer->get_future();
}

TEST_CASE("A screenshot is the viewport of the next frame, upright", "[player][backends]") {
  PlayerStage stage(ANY_BACKEND(Host::Vulkan, Host::Gl, Host::Gles));
  stage.player.load(stage.write_preset({kPlaced}));
  must(stage.player.wait());
  stage.set_output({8, 6});
  stage.frame = {.input_size = {3, 2},
                 .output_size = {8, 6},
                 .viewport = Rect{4, 1, {3, 2}},
                 .flip = GENERATE(false, true)};
  must(stage.gpu->set_input(gradient({3, 2})));
  auto answer = ask_for_screenshot(stage.player, stage.path("shots/one.png"));
  must(stage.submit());
  CHECK(is_near(pixel(stage.picture(), 4, stage.frame.flip ? 2 : 1), {10, 10, 4, 255}));
  must(stage.gpu->set_input(solid_image({3, 2}, {0, 0, 0, 255})));
  for (int i = 0; i < 3; ++i) must(stage.submit());

  const Image picture = must(answer.get());
  REQUIRE(picture.size == Size{3, 2});
  CHECK(is_near(pixel(picture, 0, 0), {10, 10, 4, 255}));
  CHECK(is_near(pixel(picture, 2, 1), {50, 30, 6, 255}));
  CHECK(must(decode_image(stage.read("shots/one.png"))) == picture);
}

TEST_CASE("Every screenshot is answered", "[player]") {
  PlayerStage stage(Host::Vulkan);
  auto drawn = ask_for_screenshot(stage.player);
  stage.write("file", "");
  auto unwritable = ask_for_screenshot(stage.player, stage.path("file/shot.png"));
  must(stage.submit());
  stage.gpu->wait();
  stage.player.detach();
  CHECK(pixel(must(drawn.get()), 3, 3) == kPlainColor);
  CHECK(refusal(unwritable.get()).code == Code::IoError);

  must(stage.attach(stage.gpu->handles()));
  auto bright = ask_for_screenshot(stage.player);
  stage.frame.color_space = ColorSpace::Hdr10;
  must(stage.submit());
  CHECK(contains(refusal(bright.get()).message, "HDR"));

  auto late = ask_for_screenshot(stage.player);
  stage.gpu->wait();
  stage.player = Player(uncached_context());
  CHECK(refusal(late.get()).code == Code::Cancelled);

  must(stage.player.attach(DeviceTraits{}, Spirv{}));
  auto planned = ask_for_screenshot(stage.player);
  must(stage.player.plan({.input_size = {2, 2}, .output_size = {4, 4}}));
  CHECK(refusal(planned.get()).code == Code::Unsupported);
}

}  // namespace
}  // namespace halation::test
