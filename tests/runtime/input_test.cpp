// Inputs as emulators have them, and paused frames.
#include <cstring>

#include "tests/runtime/counter.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/array_input.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

constexpr Size kNative{5, 3};

// It samples between pixels and over the edges, now and two frames back, and reads the sizes.
const Shader kCurious{
    .main = R"(FragColor = vec4(texture(Source, uv * 1.2 - 0.1).rg,
        texture(OriginalHistory2, uv).b + texture(OriginalHistory1, uv).g * 0.25,
        (OriginalSize.x + OriginalHistorySize1.y + OriginalAspect) / 16.0);)",
    .members = "vec4 OriginalSize; vec4 OriginalHistorySize1; float OriginalAspect;",
    .declarations = R"(layout(binding = 2) uniform sampler2D OriginalHistory1;
        layout(binding = 3) uniform sampler2D OriginalHistory2;)"};

struct Form {
  Size scale{1, 1};
  bool is_padded = false;
  bool is_flipped = false;
  std::optional<std::uint32_t> layer{};
};

// Returns the texture in which an emulator of this form would keep `picture`, and its frame.
std::pair<Image, Frame> stored_as(const Image& picture, const Form& form) {
  const Size size{kNative.width * form.scale.width, kNative.height * form.scale.height};
  const std::uint32_t left = form.is_padded ? 3 : 0;
  const std::uint32_t top = form.is_padded ? 2 : 0;
  Image texture = solid_image({size.width + 2 * left, size.height + 4 * top}, {255, 255, 255, 255});
  for (std::uint32_t y = 0; y < size.height; ++y) {
    const std::uint32_t row = (form.is_flipped ? size.height - 1 - y : y) / form.scale.height;
    for (std::uint32_t x = 0; x < size.width; ++x) {
      std::ranges::copy(
          pixel(picture, x / form.scale.width, row),
          &texture.pixels[std::size_t{(top + y) * texture.size.width + left + x} * 4]);
    }
  }
  Frame frame{.input_layer = form.layer, .input_flipped = form.is_flipped, .native_size = kNative};
  if (form.is_padded)
    frame.input_crop = {static_cast<std::int32_t>(left), static_cast<std::int32_t>(top), size};
  return {texture, frame};
}

TEST_CASE("An input may have red and blue swapped, and an alpha that means nothing", "[pixels]") {
  TestStage stage(EVERY_HOST);
  stage.set_output({1, 1});
  stage.use({{.main = "FragColor = vec4(texture(Source, uv).ra, texture(OriginalHistory1, uv).ra);",
              .declarations = "layout(binding = 2) uniform sampler2D OriginalHistory1;"}});
  for (const auto& [swaps, is_opaque] : {std::pair{false, true}, {true, false}, {true, true}}) {
    const Frame frame{.input_swaps_red_blue = swaps, .input_is_opaque = is_opaque};
    stage.draw(solid_image({2, 2}, {10, 0, 30, 40}), frame);
    stage.draw(solid_image({2, 2}, {50, 0, 70, 80}), frame);
    CHECK(pixel(stage.picture(), 0, 0) ==
          Color{swaps ? 70 : 50, is_opaque ? 255 : 80, swaps ? 30 : 10, is_opaque ? 255 : 40});
  }
}

TEST_CASE("Each form of the input gives the picture of the plain one, with history", "[pixels]") {
  TestStage stage(EVERY_HOST);
  stage.set_output({10, 9});
  const auto play = [&](const Form& form) {
    std::vector<Image> pictures;
    for (const int blue : {40, 80, 120, 160}) {
      auto [texture, frame] = stored_as(gradient(kNative, blue), form);
      frame.clear_history = blue == 40;
      stage.draw(texture, frame);
      pictures.push_back(stage.picture());
    }
    return pictures;
  };
  stage.use({kCurious}, "filter_linear0 = true");
  const std::vector<Image> plain = play({});
  CHECK(is_near(pixel(plain[3], 5, 4), {56, 30, 88, 154}));
  for (int i = 0; const Form& form : std::vector<Form>{{.is_padded = true},
                                                       {.is_flipped = true},
                                                       {.layer = 0},
                                                       {.layer = 2},
                                                       {.scale = {2, 1}},
                                                       {.scale = {3, 4}},
                                                       {.scale = {16, 6}},
                                                       {{4, 4}, true, true, 1}}) {
    INFO("form " << i++);
    CHECK(play(form) == plain);
  }
}

TEST_CASE("Reducing by a power of two averages every pixel", "[pixels]") {
  TestStage stage(EVERY_HOST);
  Image input = solid_image({8, 8}, {0, 0, 0, 255});
  for (std::size_t x = 0; x < 8; ++x) input.pixels[4 * x] = 240;
  CHECK(is_near(pixel(stage.render({{}}, "", input, {.native_size = {1, 1}}), 0, 0),
                {30, 0, 0, 255}));
}

TEST_CASE("Reducing by any factor gives each native pixel the mean of its area", "[pixels]") {
  const Host host = EVERY_HOST;
  // That host renumbers its bindings, so its chain cannot use the box filter.
  if (host == Host::Hlsl) return;
  TestStage stage(host);
  stage.use({{}});
  stage.set_output(kNative);
  for (const Size size : {Size{15, 9}, {30, 18}, {25, 21}, {10, 30}, {7, 8}, {60, 48}, {1500, 3}}) {
    Image input = solid_image(size, {0, 0, 0, 255});
    for (std::size_t i = 0; i < input.pixels.size() / 4; ++i)
      input.pixels[4 * i] = i * i % 7 < 2 ? 255 : 0;
    stage.draw(input, {.native_size = kNative});
    const Image picture = stage.picture();
    // On a grid of both sizes' product, every cell lies in one pixel of each picture.
    for (std::uint32_t y = 0; y < kNative.height; ++y) {
      for (std::uint32_t x = 0; x < kNative.width; ++x) {
        double sum = 0;
        for (std::uint32_t cell = 0; cell < size.width * size.height; ++cell)
          sum += pixel(input, (x * size.width + cell % size.width) / kNative.width,
                       (y * size.height + cell / size.width) / kNative.height)[0];
        INFO(size.width << "x" << size.height << " at " << x << "," << y);
        CHECK(std::abs(pixel(picture, x, y)[0] - sum / (size.width * size.height)) <= 2);
      }
    }
  }
}

TEST_CASE("With or without the box filter, reducing skips no pixel of a block", "[pixels]") {
  TestStage stage(EVERY_HOST);
  stage.use({{}});
  for (const std::uint32_t factor : {3U, 6U, 7U}) {
    for (std::size_t lit = 0; lit < factor; ++lit) {
      Image input = solid_image({factor, 1}, {0, 0, 0, 255});
      input.pixels[4 * lit] = 255;
      stage.draw(input, {.native_size = {1, 1}});
      CHECK(pixel(stage.picture(), 0, 0)[0] > 0);
    }
  }
}

TEST_CASE("A repeated input is still cropped where the frame says", "[pixels]") {
  TestStage stage(EVERY_HOST);
  stage.use({{}, {}});
  const Image input = gradient({6, 6});
  const auto layer = GENERATE(std::optional<std::uint32_t>(), std::optional<std::uint32_t>(1));
  for (const std::int32_t x : {0, 0, 2, 2, 1}) {
    stage.draw(input,
               {.repeats_input = true, .input_layer = layer, .input_crop = Rect{x, 1, {4, 4}}});
    CHECK(pixel(stage.picture(), 0, 0) == pixel(input, static_cast<std::uint32_t>(x), 1));
  }
}

TEST_CASE("A paused frame moves neither history nor feedback on", "[pixels]") {
  TestStage stage(EVERY_HOST);
  stage.write("lut.png", solid_image({1, 1}, {0, 0, 7, 255}));
  stage.use({kCounter}, kCounterKeys);
  const auto draw = [&](int blue, bool paused) {
    stage.draw(gradient({2, 2}, blue), {.paused = paused});
    return pixel(stage.picture(), 0, 0);
  };
  CHECK(draw(10, false) == Color{1, 0, 7, 255});
  CHECK(draw(20, false) == Color{2, 10, 7, 255});
  for (int i = 0; i < 3; ++i) CHECK(draw(20, true) == Color{2, 10, 7, 255});
  CHECK(draw(30, false) == Color{3, 20, 7, 255});
  if (!stage.chain) return;
  must(stage.chain->set_parameter("STEP", 50));
  CHECK(draw(30, true) == Color{52, 20, 7, 255});
  CHECK(draw(30, true) == Color{52, 20, 7, 255});
  CHECK(draw(40, false) == Color{102, 30, 7, 255});
}

TEST_CASE("The input is copied only when it must be", "[runtime]") {
  const Sandbox box;
  const bool no_layer_views = GENERATE(false, true);
  Chain chain = must(Chain::create(uncached_context(), share(must(box.load({{}}))),
                                   DeviceTraits{.no_layer_views = no_layer_views}));
  const auto copies = [&](Frame frame) {
    frame.input_size = frame.output_size = {8, 8};
    const std::size_t steps = must(chain.plan(frame))->steps.size();
    const std::size_t before = allocations_so_far();
    must(chain.plan(frame));
    CHECK(allocations_so_far() == before);
    return steps - 1;
  };
  CHECK(copies({.input_crop = Rect{0, 0, {8, 8}}, .native_size = {8, 20}}) == 0);
  CHECK(copies({.input_layer = 1}) == (no_layer_views ? 1 : 0));
  CHECK(copies({.input_layer = 1, .input_crop = Rect{1, 1, {2, 2}}}) == 1);
  CHECK(copies({.input_crop = Rect{1, 1, {4, 4}}, .input_flipped = true, .native_size = {2, 2}}) ==
        1);
}

TEST_CASE("A crop is drawn the right way up where clip space is upside down", "[runtime]") {
  const Sandbox box;
  Chain chain = must(Chain::create(uncached_context(), share(must(box.load({{}}))),
                                   DeviceTraits{.clip_y_is_up = true}));
  const FramePlan* plan = must(
      chain.plan({.input_size = {8, 8}, .output_size = {8, 8}, .input_crop = Rect{0, 2, {8, 4}}}));
  std::array<float, 16> mvp{};
  std::memcpy(mvp.data(), &plan->uniform_bytes[plan->steps[0].uniforms.offset], sizeof mvp);
  CHECK(mvp[5] * 2 / 8 + mvp[13] == 1);
  CHECK(mvp[5] * 6 / 8 + mvp[13] == -1);
}

TEST_CASE("A crop that leaves the input is an error, and an empty one draws nothing", "[runtime]") {
  const Sandbox box;
  Chain chain =
      must(Chain::create(uncached_context(), share(must(box.load({{}}))), DeviceTraits{}));
  const auto plan = [&](Rect crop, Format format = Format::R8G8B8A8_UNORM) {
    return chain.plan(
        {.input_size = {8, 8}, .output_size = {8, 8}, .input_format = format, .input_crop = crop});
  };
  for (const Rect crop : {Rect{-1, 0, {2, 2}}, {0, 7, {2, 2}}, {INT32_MAX, 0, {UINT32_MAX, 1}}})
    CHECK(refusal(plan(crop)).code == "bad-argument");
  CHECK(refusal(plan({0, 0, {2, 2}}, Format::R8_UINT)).code == "unsupported");
  CHECK(must(plan({2, 2, {0, 2}}))->steps.empty());
}

TEST_CASE("OpenGL refuses an input that is not what the frame says", "[pixels]") {
  const Host host = GENERATE(Host::Gl, Host::Gles);
  if (std::ranges::count(hosts(), host) == 0) return;
  TestStage stage(host);
  stage.use({{}});
  const Image input = gradient({8, 8});
  must(stage.gpu->set_input(input));
  const auto draw = [&](Size size, Frame frame = {}) {
    frame.input_size = size;
    frame.output_size = {4, 4};
    return stage.gpu->draw(*stage.chain, frame);
  };
  const auto draw_array = [&](std::optional<std::uint32_t> layer) {
    return submit_with_array(*stage.gpu, input, 0, [&](const headless::Targets& targets) {
      return stage.chain->draw({.input_size = {8, 8}, .output_size = {4, 4}, .input_layer = layer},
                               targets.gl);
    });
  };
  CHECK(contains(refusal(draw({8, 8}, {.input_layer = 0})).message, "GL_TEXTURE_2D_ARRAY"));
  CHECK(contains(refusal(draw_array({})).message, "GL_TEXTURE_2D_ARRAY"));
  CHECK(contains(refusal(draw_array(2)).message, "layer 2"));
  if (stage.gpu->target() != Glsl{300, true}) {
    CHECK(contains(refusal(draw({6, 4})).message, "the input texture is 8x8"));
    CHECK(stage.gpu->submit([&](headless::Targets targets) {
      targets.gl.stretches_input = true;
      return stage.chain->draw({.input_size = {6, 4}, .output_size = {4, 4}}, targets.gl);
    }));
    CHECK_FALSE(draw({4, 4}, {.input_crop = Rect{0, 0, {2, 2}}}));
    CHECK(contains(refusal(draw({4, 4})).message, "stretches_input"));
  }
  CHECK(draw({8, 8}));
  CHECK(stage.picture().size == Size{4, 4});  // This fails if a GL error was left behind.
  stage.forgive("glBindTexture");
  stage.forgive("color attachment incomplete");  // ES 3.0 finds a missing layer only by trying it.
}

TEST_CASE("A viewport fits by aspect or by whole multiples", "[runtime]") {
  Frame frame{.input_size = {256, 224}, .output_size = {1920, 1080}};
  CHECK(fit_viewport(frame) == Rect{343, 0, {1234, 1080}});
  CHECK(fit_viewport(frame, Fit::WholeRows) == Rect{448, 92, {1024, 896}});
  frame.original_aspect = 4.0F / 3;
  CHECK(fit_viewport(frame) == Rect{240, 0, {1440, 1080}});
  CHECK(fit_viewport(frame, Fit::WholeRows) == Rect{362, 92, {1195, 896}});
  CHECK(fit_viewport(frame, Fit::WholeMultiples) == Rect{320, 92, {1280, 896}});
  frame.rotation = 1;
  CHECK(fit_viewport(frame) == Rect{555, 0, {810, 1080}});
  CHECK(fit_viewport(frame, Fit::WholeMultiples) == Rect{624, 28, {672, 1024}});

  frame = {.input_size = {2048, 2048},
           .output_size = {640, 480},
           .input_crop = Rect{0, 0, {960, 640}},
           .native_size = {240, 160}};
  CHECK(fit_viewport(frame, Fit::WholeMultiples) == Rect{80, 80, {480, 320}});
  frame.output_size = {120, 100};
  CHECK(fit_viewport(frame, Fit::WholeMultiples) == Rect{0, 10, {120, 80}});
  CHECK(fit_viewport({.output_size = {8, 8}}) == Rect{});
}

}  // namespace
}  // namespace halation::test
