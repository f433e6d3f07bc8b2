// A player's switching, reloading, values and devices.
#include <future>
#include <tuple>

#include "core/os/os.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/faulty_vulkan.hpp"
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

#define EACH_API ANY_BACKEND(Host::Vulkan, Host::Gl)

// Reading a file called "slow.slang" blocks until the test lets it go on.
struct SlowFiles final : FileSystem {
  FileStatus status(const std::string& path) const override { return real->status(path); }
  Result<std::string> read(const std::string& path) const override {
    if (path.ends_with("slow.slang")) {
      is_reached = true;
      released.wait();
    }
    return real->read(path);
  }

  std::shared_ptr<const FileSystem> real = os::native_files();
  mutable std::atomic<bool> is_reached = false;
  std::promise<void> release;
  std::shared_future<void> released = release.get_future();
};

TEST_CASE("Looking into a pass neither switches presets nor undoes a switch", "[player]") {
  PlayerStage stage(Host::Gl, {.chain = {.inspect_passes = true}});
  stage.player.load(stage.write("a.slang", tinted(1)));
  must(stage.player.wait());
  CHECK(stage.color()[1] == 1);
  stage.player.load(stage.write("b.slang", tinted(2)));
  must(stage.player.wait());
  stage.frame.show_pass = 0;
  CHECK(refusal(stage.submit()).code == "bad-argument");
  stage.frame.show_pass.reset();
  CHECK(stage.color()[1] == 2);
  CHECK_FALSE(stage.player.status().error);
}

TEST_CASE("A player draws the plain picture, then each preset once it is ready",
          "[player][backends]") {
  PlayerStage stage(EACH_API);
  CHECK(stage.color() == kPlainColor);
  const std::string first = stage.write("a.slang", tinted(1));
  stage.player.load(first);
  CHECK(stage.player.status().is_loading);
  must(stage.player.wait());
  CHECK(stage.color() == Color{10, 1, 0, 255});
  const PlayerStatus status = stage.player.status();
  CHECK(status.path == first);

  stage.player.load(stage.write("b.slang", tinted(2)));
  stage.play_until([&] {
    const Color color = stage.color();
    CHECK(color[1] == (stage.player.status().is_loading ? 1 : 2));
    return color[1] == 2;
  });
  CHECK(stage.player.status().revision > status.revision);
  stage.player.unload();
  CHECK(stage.color() == kPlainColor);
  CHECK(stage.player.menu().empty());
}

TEST_CASE("A load that hangs holds up no frame and no later load and no detach",
          "[player][backends]") {
  const auto files = std::make_shared<SlowFiles>();
  PlayerStage stage(EACH_API, {}, {.jobs = 3, .files = files});
  const std::shared_ptr<void> release_on_exit(nullptr, [&](void*) { files->release.set_value(); });
  const std::string slow = stage.write("slow.slang", tinted(9));
  stage.player.load(slow);
  CHECK(stage.color() == kPlainColor);
  stage.player.load(stage.write("a.slang", tinted(1)));
  must(stage.player.wait());
  stage.player.load(slow);
  CHECK(stage.color()[1] == 1);
  stage.player.cancel();
  CHECK_FALSE(stage.player.status().is_loading);
  CHECK(stage.color()[1] == 1);
  stage.player.detach();
}

TEST_CASE("Nothing holds the host's callbacks once the player is freed", "[player]") {
  const Sandbox box;
  const auto files = std::make_shared<SlowFiles>();
  std::optional<Player> player(std::in_place, Context({.no_cache = true, .files = files}));
  must(player->attach(DeviceTraits{}, Spirv{}));
  player->detach();
  player->load(box.write("slow.slang", tinted(9)));
  while (!files->is_reached) std::this_thread::yield();
  player->cancel();
  files->release.set_value();
  player.reset();
  CHECK(files.use_count() == 1);
}

TEST_CASE("After an error the last good preset draws, or else the plain picture",
          "[player][backends]") {
  PlayerStage stage(EACH_API);
  stage.write("b.slang", tinted(2));
  const auto [name, text, code] = GENERATE(table<std::string, std::string, std::string>(
      {{"bad.slangp", "shaders = 1\nshader0 = missing.slang", "file-not-found"},
       {"bad.slang", Shader{.main = "nonsense;"}.text(), "glsl-error"},
       {"bad.slangp", "shaders = 1\nshader0 = b.slang\nscale_type0 = source\nscale0 = 9000",
        "limit"}}));
  const std::string bad = stage.write(name, text);
  const auto try_bad = [&] {
    stage.player.load(bad);
    (void)stage.player.wait();
    return stage.color();
  };
  CHECK(try_bad() == kPlainColor);
  CHECK(stage.player.status().error.value().code == code);

  const std::string good = stage.write("a.slang", tinted(1));
  stage.player.load(good);
  must(stage.player.wait());
  must(stage.player.set_parameter("RED", 77));
  CHECK(stage.color() == Color{77, 1, 0, 255});
  CHECK(try_bad() == Color{77, 1, 0, 255});
  CHECK(stage.color() == Color{77, 1, 0, 255});
  CHECK(stage.player.status().error.value().code == code);
  CHECK(stage.player.status().path == good);
  CHECK(must(stage.player.parameter("RED")) == 77);
}

TEST_CASE("A preset that cannot draw at one size comes back at another", "[player][backends]") {
  PlayerStage stage(EACH_API, {.chain = {.memory_budget = 1000}});
  stage.player.load(stage.write_preset({tinted(1), {}}, "scale_type0 = viewport"));
  must(stage.player.wait());
  CHECK(stage.color()[1] == 1);
  stage.frame.viewport = {0, 0, {100, 100}};
  CHECK(stage.color() == kPlainColor);
  CHECK(stage.player.status().error.value().code == "limit");
  stage.frame.viewport.reset();
  CHECK(stage.color()[1] == 1);
  CHECK_FALSE(stage.player.status().error);

  stage.frame.input_crop = {1, 1, {2, 2}};
  CHECK(refusal(stage.submit()).code == "bad-argument");
  CHECK_FALSE(stage.player.status().error);
}

TEST_CASE("An edit is loaded by itself, and keeps the values that were changed", "[player]") {
  PlayerStage stage(Host::Gl);
  const auto has_error = [&](std::string_view code) {
    return [&, code] { return stage.player.status().error.value_or(Diagnostic{}).code == code; };
  };
  const auto shows = [&](Color color) { return [&, color] { return stage.color() == color; }; };
  stage.player.load(stage.write("p.slangp", "shaders = 1\nshader0 = a.slang"));
  stage.play_until(has_error("file-not-found"));
  stage.write("a.slang", tinted(1));
  stage.play_until(shows({10, 1, 0, 255}));
  stage.write("a.slang", tinted(2, 20));
  stage.play_until(shows({20, 2, 0, 255}));
  must(stage.player.set_parameter("RED", 99));
  stage.write("a.slang", Shader{.main = "nonsense;"});
  stage.play_until(has_error("glsl-error"));
  CHECK(stage.color() == Color{99, 2, 0, 255});
  stage.write("a.slang", tinted(3, 30));
  stage.play_until(shows({99, 3, 0, 255}));
  CHECK_FALSE(stage.player.status().error);
  CHECK(stage.player.menu().at(0).reset_value == 30);
}

TEST_CASE("Sliders, the menu and saving share one set of values", "[player]") {
  Diagnostics warnings;
  PlayerStage stage(Host::Gl, {},
                    {.log = [&](const Diagnostic& each) { warnings.push_back(each); }});
  Player& player = stage.player;
  CHECK(refusal(player.set_parameter("RED", 1)).code == "unknown-parameter");
  CHECK(refusal(player.save_text()).code == "bad-argument");
  const std::string preset = stage.write_preset({tinted(1)}, "RED = 20");
  player.load(preset);
  must(player.set_parameter("RED", 30));
  must(player.set_parameter("GONE", 1));
  must(player.wait());
  CHECK(codes_of(warnings) == std::vector<std::string>{"unknown-parameter"});
  CHECK(stage.color()[0] == 30);

  must(player.set_parameter("RED", 40));
  CHECK(stage.color()[0] == 40);
  CHECK(refusal(player.set_parameter("READ", 1)).code == "unknown-parameter");
  const MenuEntry entry = player.menu().at(0);
  CHECK(std::tie(entry.value, entry.reset_value, entry.is_changed) == std::tuple(40, 20, true));
  must(player.save(stage.path("mine.slangp")));
  CHECK(stage.read("mine.slangp") == "#reference \"p.slangp\"\n\nRED = \"40.000000\"\n");
  CHECK(must(player.save_text(stage.path("mine.slangp"))) == stage.read("mine.slangp"));
  stage.write("far/away.slangp", must(player.save_text()));

  player.reset_parameters();
  CHECK(stage.color()[0] == 20);
  CHECK_FALSE(player.menu().at(0).is_changed);
  must(player.set_parameter("RED", 50));
  player.load(stage.path("far/away.slangp"));
  must(player.wait());
  CHECK(stage.color()[0] == 40);
}

TEST_CASE("Saving over the shown preset keeps its history, and the latest values", "[player]") {
  Diagnostics warnings;
  PlayerStage stage(Host::Gl, {},
                    {.log = [&](const Diagnostic& each) { warnings.push_back(each); }});
  Shader shader = tinted(1);
  shader.declarations = "layout(binding = 5) uniform sampler2D OriginalHistory1;";
  shader.main += "FragColor.b = texture(OriginalHistory1, uv).b;";
  const std::string path = stage.write_preset({shader});
  // With a warm cache, baking has yet to read the shaders when the preset's file changes.
  for (int i = 0; i < 2; ++i) {
    stage.player.load(path);
    must(stage.player.wait());
  }
  stage.color();
  CHECK(stage.color() == Color{10, 1, 3, 255});
  stage.frame.paused = true;
  must(stage.player.set_parameter("RED", 77));
  must(stage.player.save(path));
  must(stage.player.set_parameter("RED", 10));
  stage.play_until([&] { return stage.player.menu().at(0).reset_value == 77; });
  CHECK(stage.color() == Color{10, 1, 3, 255});
  stage.player.reset_parameters();
  CHECK(stage.color() == Color{77, 1, 3, 255});
  must(stage.player.wait());
  CHECK(codes_of(warnings).empty());
}

TEST_CASE("The log may use the player, and a mended preset gets the latest values", "[player]") {
  std::optional<PlayerStage> stage;
  int warnings = 0;
  const auto log = [&](const Diagnostic&) {
    warnings += stage->player.status().is_loading ? 1 : 0;
  };
  stage.emplace(Host::Gl, PlayerOptions{}, ContextOptions{.log = log});
  Player& player = stage->player;
  player.load(stage->write("a.slang", tinted(1)));
  must(player.set_parameter("GONE", 1));
  must(player.wait());
  CHECK(warnings == 1);

  player.load(stage->path("late.slang"));
  must(player.set_parameter("RED", 50));
  CHECK_FALSE(player.wait());
  must(player.set_parameter("RED", 90));
  stage->write("late.slang", tinted(2));
  stage->play_until([&] { return stage->color()[1] == 2; });
  CHECK(stage->color()[0] == 90);
}

TEST_CASE("A slider that never rests does not hold up a switch", "[player][backends]") {
  PlayerStage stage(EACH_API);
  stage.player.load(stage.write("a.slang", tinted(1)));
  std::uint8_t red = 0;
  stage.play_until([&] {
    must(stage.player.set_parameter("RED", ++red));
    return stage.color()[1] == 1;
  });
  CHECK(stage.color()[0] == red);
}

TEST_CASE("A player bakes, and its steady frames allocate nothing", "[player]") {
  const Sandbox box;
  Player player(box.cached_context(), {.no_reload = true});
  must(player.attach(DeviceTraits{}, Glsl{330}));
  player.load(box.write("a.slang", tinted(1, 123)));
  must(player.wait());
  const Frame frame{.input_size = {2, 2}, .output_size = {4, 4}};
  const FramePlan* first = must(player.plan(frame));
  CHECK(first->drops_images);
  CHECK_FALSE(contains(first->programs[0].program->fragment.code, "RED"));
  const std::size_t before = allocations_so_far();
  const FramePlan* second = must(player.plan(frame));
  CHECK(allocations_so_far() == before);
  CHECK_FALSE(second->drops_images);
}

TEST_CASE("Abandoning a GL chain leaves the next context's objects alone", "[player]") {
  std::optional<TestStage> lost(Host::Gl);
  lost->use({{}, {}});
  lost->draw(gradient({4, 4}));
  Chain old = *std::move(lost->chain);
  lost.reset();

  // The new context gives out the same names again.
  TestStage stage(Host::Gl);
  const Image input = gradient({4, 4});
  CHECK(stage.render({{}, {}}, "", input) == input);
  old.abandon();
  stage.draw(input);
  CHECK(stage.picture() == input);
}

TEST_CASE("A player resumes on a new device with its values", "[player][backends]") {
  const Sandbox box;
  // The player outlives its first stage, so a third one counts Metal's leaks around both.
  std::optional<TestStage> around;
  if (chosen_or({}) == std::vector{Host::Metal}) around.emplace(Host::Metal);
  std::optional<PlayerStage> lost(std::in_place, chosen_or({Host::Gl}).front());
  lost->player.load(box.write("a.slang", tinted(1)));
  must(lost->player.wait());
  must(lost->player.set_parameter("RED", 88));
  CHECK(lost->color()[0] == 88);
  CHECK(refusal(lost->attach(lost->gpu->handles())).code == "bad-argument");
  Player player = std::move(lost->player);
  lost.reset();

  PlayerStage stage(ANY_BACKEND(Host::Gl, Host::Gles, Host::Vulkan));
  player.abandon();
  CHECK(refusal(player.wait()).code == "bad-argument");
  CHECK(must(player.parameter("RED")) == 88);
  stage.player = std::move(player);
  must(stage.attach(stage.gpu->handles()));
  must(stage.player.wait());
  CHECK(stage.color() == Color{88, 1, 0, 255});
  CHECK(stage.player.menu().at(0).reset_value == 10);
}

TEST_CASE("Abandoning a Vulkan player destroys nothing on the device", "[player]") {
  PlayerStage stage(Host::Vulkan);
  FaultyVulkan faulty(stage.gpu->handles().vulkan);
  stage.player.detach();
  must(stage.player.attach(faulty.device));
  stage.player.load(stage.write("a.slang", tinted(1)));
  must(stage.player.wait());
  CHECK(stage.color()[1] == 1);
  const int objects = faulty.objects;
  faulty.calls = 0;
  stage.player.abandon();
  CHECK(faulty.calls == 0);
  CHECK(objects > 0);
  faulty.destroy_leftovers();
}

}  // namespace
}  // namespace halation::test
