// A player that owns its device, and draws from memory into memory.
#include <cmath>
#include <cstring>
#include <future>

#include "tests/support/allocations.hpp"
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

const Shader kWithHistory{
    .main = "FragColor = vec4(texture(Source, uv).rg, texture(OriginalHistory1, uv).b, 1);",
    .declarations = "layout(binding = 2) uniform sampler2D OriginalHistory1;"};

std::vector<std::string> offscreen_backends() {
  if (const char* name = std::getenv("HALATION_TEST_BACKEND")) return {name};
  return {"vulkan", "gl", "gles"};
}

#define EVERY_API GENERATE(from_range(offscreen_backends()))

struct OffscreenPlayer : Sandbox {
  explicit OffscreenPlayer(const OffscreenDevice& device, const Shader& shader = {}) {
    must(player.attach(device));
    player.load(write_preset({shader}));
    must(player.wait());
  }

  // Draws one pixel of XRGB8888, and returns the first of the output.
  std::uint32_t draw(const std::uint32_t* input, Size size = {1, 1}) {
    std::vector<std::uint32_t> output(std::size_t{size.width} * size.height);
    must(player.draw({.input_size = {1, 1}, .output_size = size},
                     PixelTargets{.input = input, .output = output.data()}));
    return output.front() & 0xffffff;
  }
  std::uint32_t draw(std::uint32_t input, Size size = {1, 1}) { return draw(&input, size); }

  Player player{cached_context(), {.no_reload = true}};
};

struct Layout {
  PixelFormat format;
  std::size_t bytes;
  std::array<int, 3> shifts;  // These are for red, green and blue, as SDL's masks give them.
  std::array<int, 3> largest;
};

constexpr Layout kLayouts[] = {{PixelFormat::Xrgb8888, 4, {16, 8, 0}, {255, 255, 255}},
                               {PixelFormat::Rgb565, 2, {11, 5, 0}, {31, 63, 31}},
                               {PixelFormat::Xrgb1555, 2, {10, 5, 0}, {31, 31, 31}},
                               {PixelFormat::Rgba8888, 4, {24, 16, 8}, {255, 255, 255}},
                               {PixelFormat::Rgba32, 4, {0, 8, 16}, {255, 255, 255}}};

TEST_CASE("Each pixel format is drawn into each other, with history, at any pitch",
          "[player][backends]") {
  OffscreenPlayer host({EVERY_API}, kWithHistory);
  // Rows are longer than one block of the conversion, and start at odd addresses.
  constexpr Size kSize{67, 2};
  for (const Layout& from : kLayouts) {
    for (const Layout& to : kLayouts) {
      const std::size_t in_pitch = kSize.width * from.bytes + 3;
      const std::size_t out_pitch = kSize.width * to.bytes + 5;
      std::vector<std::uint8_t> input(in_pitch * kSize.height);
      std::vector<std::uint8_t> output(out_pitch * kSize.height, 0xab);
      const auto level = [&](std::size_t i, std::size_t channel, std::size_t frame) {
        return static_cast<int>(i + 7 * channel + 13 * frame) % (from.largest[channel] + 1);
      };
      for (std::size_t frame = 0; frame < 2; ++frame) {
        for (std::size_t i = 0; i < std::size_t{kSize.width} * kSize.height; ++i) {
          std::uint32_t bits = 0;
          for (std::size_t channel = 0; channel < 3; ++channel)
            bits |= static_cast<std::uint32_t>(level(i, channel, frame)) << from.shifts[channel];
          std::memcpy(&input[i / kSize.width * in_pitch + i % kSize.width * from.bytes], &bits,
                      from.bytes);
        }
        must(host.player.draw({.input_size = kSize, .output_size = kSize},
                              PixelTargets{input.data(), in_pitch, from.format, output.data(),
                                           out_pitch, to.format}));
      }
      int wrong = 0;
      for (std::size_t i = 0; i < std::size_t{kSize.width} * kSize.height; ++i) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, &output[i / kSize.width * out_pitch + i % kSize.width * to.bytes],
                    to.bytes);
        for (std::size_t channel = 0; channel < 3; ++channel) {
          const double byte =
              std::round(255.0 * level(i, channel, channel == 2 ? 0 : 1) / from.largest[channel]);
          const auto drawn = static_cast<int>(bits >> to.shifts[channel]) & to.largest[channel];
          wrong += drawn != std::lround(byte * to.largest[channel] / 255) ? 1 : 0;
        }
      }
      INFO(static_cast<int>(from.format) << " to " << static_cast<int>(to.format));
      CHECK(wrong == 0);
      CHECK(output[out_pitch - 1] == 0xab);
      CHECK(output.back() == 0xab);
    }
  }
}

TEST_CASE("The X of a format is not taken for alpha", "[player][backends]") {
  OffscreenPlayer host({EVERY_API}, {.main = "FragColor = vec4(texture(Source, uv).a);"});
  CHECK(host.draw(0x12000000U) == 0xffffff);
}

TEST_CASE("A delayed player returns the frame before, and starts again at a new size",
          "[player][backends]") {
  OffscreenPlayer host({EVERY_API, true});
  CHECK(host.draw(1U) == 1);
  CHECK(host.draw(2U) == 1);
  CHECK(host.draw(3U) == 2);
  CHECK(host.draw(4U) == 3);
  CHECK(host.draw(5U, {2, 3}) == 5);
  CHECK(host.draw(6U, {2, 3}) == 5);
}

TEST_CASE("A null input repeats the last one, and is black before any", "[player][backends]") {
  OffscreenPlayer host({EVERY_API});
  CHECK(host.draw(nullptr) == 0);
  CHECK(host.draw(0x123456U) == 0x123456);
  CHECK(host.draw(nullptr) == 0x123456);
  std::uint32_t output = 0;
  must(host.player.draw({.output_size = {1, 1}}, PixelTargets{.output = &output}));
  CHECK((output & 0xffffff) == 0x123456);
}

TEST_CASE("An offscreen player needs only one draw for a screenshot", "[player][backends]") {
  std::promise<Color> shot;
  OffscreenPlayer host({EVERY_API, GENERATE(false, true)});
  host.player.screenshot("", [&](const Result<Image>& picture) {
    shot.set_value(picture ? pixel(*picture, 0, 0) : Color{});
  });
  host.draw(0x010203U);
  auto color = shot.get_future();
  REQUIRE(color.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
  CHECK(color.get() == Color{1, 2, 3, 255});
}

TEST_CASE("An offscreen player draws from any thread, and can be attached again",
          "[player][backends]") {
  const std::string backend = EVERY_API;
  OffscreenPlayer host({backend}, tinted(7));
  must(host.player.set_parameter("RED", 9));
  std::uint32_t color = 0;
  std::thread([&] { color = host.draw(0U); }).join();
  CHECK(color == 0x090700);
  host.player.abandon();
  must(host.player.attach(OffscreenDevice{backend}));
  must(host.player.wait());
  CHECK(host.draw(0U) == 0x090700);
}

TEST_CASE("An offscreen player leaves the host's GL context current", "[player]") {
  PlayerStage stage(Host::Gl);
  {
    OffscreenPlayer other({EVERY_API});
    CHECK(stage.color() == kPlainColor);
    CHECK(other.draw(5U) == 5);
    CHECK(stage.color() == kPlainColor);
  }
  CHECK(stage.color() == kPlainColor);
}

TEST_CASE("Steady frames of pixels allocate nothing", "[player]") {
  Sandbox box;
  Player player(box.cached_context(), {.no_baking = true, .no_reload = true});
  must(player.attach(OffscreenDevice{"vulkan", GENERATE(false, true)}));
  player.load(box.write_preset({kWithHistory}));
  must(player.wait());
  std::array<std::uint32_t, 4> input{};
  std::array<std::uint32_t, 16> output{};
  std::size_t before = 0;
  for (int i = 0; i < 30; ++i) {
    if (i == 20) before = allocations_so_far();
    must(player.draw({.input_size = {2, 2}, .output_size = {4, 4}},
                     PixelTargets{.input = &input, .output = &output}));
  }
  const std::size_t allocated = allocations_so_far() - before;
  CHECK(allocated == 0);
}

TEST_CASE("An offscreen player refuses what it cannot draw", "[player]") {
  OffscreenPlayer host({"vulkan"});
  std::array<std::uint32_t, 4> memory{};
  const Frame frame{.input_size = {2, 2}, .output_size = {2, 2}};
  const auto message_for = [&](const PixelTargets& targets) {
    return refusal(host.player.draw(frame, targets)).message;
  };
  CHECK(message_for({.input = &memory, .input_pitch = 2, .output = &memory}) ==
        "the input's pitch is 2, but a row of 2 pixels takes 8 bytes");
  CHECK(contains(message_for({.input = &memory}), "memory for its output"));
  CHECK(contains(message_for({.output = &memory, .output_format = static_cast<PixelFormat>(9)}),
                 "out of range"));
  CHECK(refusal(host.player.draw({.input_size = {1U << 30, 1}}, PixelTargets{})).code ==
        Code::Limit);
  CHECK(contains(refusal(host.player.draw(frame, VulkanTargets{})).message, "only pixels"));
  CHECK(contains(refusal(host.player.attach(OffscreenDevice{})).message, "has a device"));
  host.player.detach();
  CHECK(contains(refusal(host.player.attach(OffscreenDevice{"glide"})).message, "not 'glide'"));
  must(host.player.attach(DeviceTraits{}, Spirv{}));
  CHECK(contains(message_for({}), "only an offscreen player"));
}

}  // namespace
}  // namespace halation::test
