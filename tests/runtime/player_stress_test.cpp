// Random use of a player. The sanitizers look for leaks and races in it.
#include <future>

#include "tests/support/dice.hpp"
#include "tests/support/faulty_vulkan.hpp"
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

constexpr int kPresets = 4;
constexpr int kActions = 1000;

struct Session : PlayerStage {
  explicit Session(Host host, bool never_wait)
      : PlayerStage(host, {.chain = {.never_wait = never_wait}}), handles(gpu->handles()) {
    const Shader echo{
        .main = "FragColor = texture(Source, uv) + texture(OriginalHistory1, uv) * 0.001;",
        .declarations = "layout(binding = 2) uniform sampler2D OriginalHistory1;"};
    write("echo.slang", echo);
    for (int i = 0; i <= kPresets; ++i) {
      write(fmt::format("{}.slang", i), i < kPresets ? tinted(100 + i) : Shader{.main = "broken"});
      write(fmt::format("{}.slangp", i),
            fmt::format("shaders = 2\nshader0 = {}.slang\nshader1 = echo.slang", i));
    }
    frame.frame_time_delta = 100'000;
    player.detach();
    if (is_vulkan()) handles.vulkan = faulty.emplace(handles.vulkan).device;
    must(attach(handles));
  }
  ~Session() {
    gpu->wait();
    player.detach();
  }

  void load(int preset) { player.load(path(fmt::format("{}.slangp", preset))); }

  void lose_device(bool is_orderly) {
    gpu->wait();
    is_orderly ? player.detach() : player.abandon();
    if (faulty && is_orderly) CHECK(faulty->objects == 0);
    if (faulty) FaultyVulkan::destroy_leftovers();
    if (!faulty) {
      reopen_gpu();
      handles = gpu->handles();
      must(gpu->set_input(solid_image({2, 2}, {1, 2, 3, 255})));
    }
    must(attach(handles));
  }

  void act(Dice& dice) {
    const int action = dice.below(40);
    if (action < 12) {
      load(dice.below(kPresets + 1));
    } else if (action < 16) {
      player.cancel();
    } else if (action < 28) {
      (void)player.set_parameter("RED", static_cast<float>(dice.below(4)));
    } else if (action < 34) {
      const auto side = [&] { return static_cast<std::uint32_t>(1 + dice.below(4)); };
      frame.viewport = {0, 0, {side(), side()}};
    } else if (action < 36) {
      lose_device(dice.one_in(3));
    } else if (action < 38) {
      player.set_menu_open(dice.one_in(2));
    } else {
      (void)player.wait();
    }
  }

  headless::Handles handles;
  std::optional<FaultyVulkan> faulty;
};

TEST_CASE("A thousand random switches, cancels, sliders, resizes and losses",
          "[player][backends]") {
  const Host host = ANY_BACKEND(Host::Vulkan, Host::Gl);
  Session session(host, /*never_wait=*/host == Host::Gl);
  // A frontend's menu runs on a thread of its own.
  std::atomic<bool> is_over = false;
  auto menu = std::async(std::launch::async, [&] {
    for (Dice dice(1); !is_over; std::this_thread::sleep_for(std::chrono::milliseconds(3))) {
      if (dice.one_in(20)) session.load(dice.below(kPresets));
      (void)session.player.set_parameter("RED", static_cast<float>(session.player.menu().size()));
      if (!session.player.status().is_loading) (void)session.player.save_text();
    }
  });
  const std::shared_ptr<void> stop_on_exit(nullptr, [&](void*) { is_over = true; });
  Dice dice(seeds(1).front());
  int frames_with_presets = 0;
  for (int i = 0; i < kActions; ++i) {
    session.act(dice);
    const Color color = session.color();
    const bool is_preset = color[1] >= 100 && color[1] < 100 + kPresets;
    REQUIRE((is_preset || color == kPlainColor));
    frames_with_presets += is_preset ? 1 : 0;
  }
  is_over = true;
  menu.get();
  CHECK(frames_with_presets > kActions / 10);

  session.load(2);
  must(session.player.set_parameter("RED", 200));
  must(session.player.wait());
  CHECK(session.color() == Color{200, 102, 0, 255});
  session.lose_device(true);
}

}  // namespace
}  // namespace halation::test
