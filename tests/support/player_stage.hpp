// A Player on a TestStage's GPU.
#pragma once

#include <chrono>
#include <thread>

#include "halation/player.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {

/// Red is the parameter RED, and green tells one preset from another.
inline Shader tinted(int green, int red = 10) {
  return {.main = fmt::format("FragColor = vec4(RED, {}, 0, 255) / 255.0;", green),
          .members = "float RED;",
          .header = fmt::format("#pragma parameter RED \"Red\" {} 0 255 1", red)};
}

inline constexpr Color kPlainColor{1, 2, 3, 255};

struct PlayerStage : TestStage {
  explicit PlayerStage(Host host, const PlayerOptions& options = {}, ContextOptions settings = {})
      : TestStage(host), player(cached_context(std::move(settings)), options) {
    must(gpu->set_input(solid_image({2, 2}, {1, 2, 3, 255})));
    must(attach(gpu->handles()));
  }
  ~PlayerStage() { gpu->wait(); }

  bool is_vulkan() const { return gpu->api() == headless::Api::Vulkan; }
  Result<> attach(const headless::Handles& handles) { return gpu->attach(player, handles); }
  Result<> submit() {
    return gpu->submit(
        [&](const headless::Targets& targets) { return gpu->draw(player, frame, targets); });
  }
  /// Draws a frame, and returns its first pixel.
  Color color() {
    must(submit());
    return pixel(picture(), 0, 0);
  }
  /// Draws frames until `is_done`, and fails the test if that takes minutes.
  template <class Test>
  void play_until(Test is_done) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(5);
    while (!is_done()) {
      if (std::chrono::steady_clock::now() > end) FAIL("this never came true");
      must(submit());
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  Player player;
  Frame frame{.input_size = {2, 2}, .output_size = {4, 4}};
};

}  // namespace halation::test
