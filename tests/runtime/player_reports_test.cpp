// What a player tells its host, and what it spares the host's machine.
#include <condition_variable>
#include <mutex>

#include "core/os/os.hpp"
#include "halation.h"
#include "loader/services.hpp"
#include "runtime/player/edit_watcher.hpp"
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

TEST_CASE("A player gives the GPU's time for a frame, once it is asked", "[player][backends]") {
  PlayerStage stage(ANY_BACKEND(Host::Vulkan, Host::Gl));
  stage.player.load(stage.write("a.slang", tinted(1)));
  must(stage.player.wait());
  CHECK_FALSE(stage.player.gpu_time());
  const auto start = std::chrono::steady_clock::now();
  stage.play_until([&] { return stage.player.gpu_time().has_value(); });
  const std::chrono::duration<double, std::milli> all = std::chrono::steady_clock::now() - start;
  CHECK(stage.player.gpu_time() < all.count());
  stage.gpu->wait();
  stage.player.detach();
  CHECK_FALSE(stage.player.gpu_time());
}

TEST_CASE("A player names the shown preset and its base, in C too", "[player]") {
  const Sandbox box;
  const std::string shipped = box.write_preset({tinted(1)});
  const std::string saved = box.write("game.slangp", "#reference p.slangp\nRED = 5\n");
  const halation_context_options options{.size = sizeof options, .no_cache = true};
  halation_context* context = nullptr;
  halation_player* player = nullptr;
  REQUIRE(halation_context_create(&options, &context) == nullptr);
  REQUIRE(halation_player_create(context, nullptr, &player) == nullptr);
  REQUIRE(halation_player_attach_custom(player, nullptr, "spirv") == nullptr);
  const auto answer = [&](auto ask) {
    halation_text* text = nullptr;
    REQUIRE(ask(player, &text) == nullptr);
    std::string copy = text->data;
    halation_text_free(text);
    return copy;
  };
  CHECK(answer(halation_player_path) + answer(halation_player_base) == "");
  for (const std::string& path : {saved, shipped}) {
    REQUIRE(halation_player_load(player, path.c_str(), nullptr) == nullptr);
    REQUIRE(halation_player_wait(player) == nullptr);
    CHECK(answer(halation_player_path) == path);
    CHECK(answer(halation_player_base) == shipped);
  }
  CHECK(halation_player_gpu_time(player) == 0);
  halation_player_free(player);
  halation_context_free(context);
}

TEST_CASE("A host that sleeps until it is woken sees each load end", "[player][backends]") {
  std::mutex mutex;
  std::condition_variable woken;
  bool has_work = false;
  const auto wake = [&] {
    const std::lock_guard lock(mutex);
    has_work = true;
    woken.notify_one();
  };
  PlayerStage stage(ANY_BACKEND(Host::Vulkan, Host::Gl), {.wake = wake});
  stage.player.set_menu_open(true);
  const std::string good = stage.write_preset({tinted(1), tinted(2)});
  for (const std::string& path : {good, stage.path("missing.slangp"), good}) {
    stage.player.load(path);
    while (stage.player.status().is_loading) {
      std::unique_lock lock(mutex);
      REQUIRE(woken.wait_for(lock, std::chrono::minutes(2), [&] { return has_work; }));
      has_work = false;
      lock.unlock();
      must(stage.player.update());
    }
    CHECK(stage.player.status().error.has_value() == (path != good));
  }
}

TEST_CASE("With a shipped cache, a default player compiles nothing", "[player]") {
  const Sandbox box;
  // Only dead code reads UNUSED.
  const Shader with_dead_code{
      .main = "float unused = UNUSED; FragColor = vec4(RED);",
      .members = "float RED, UNUSED;",
      .header = "#pragma parameter RED \"Red\" 10 0 255 1\n#pragma parameter UNUSED \"\" 1 0 9"};
  const std::vector<std::string> presets{box.write_preset({tinted(1), with_dead_code})};
  const BatchOptions options{.targets = {Glsl{300, true}}};
  const Context builder = box.cached_context({.cache_folder = box.path("shipped")});
  CHECK(must(builder.precompile(presets, options)).not_cached == 0);
  CHECK(must(builder.cache_prune(presets, options)).pruned == 0);

  TestStage stage(Host::Gles);
  must(stage.gpu->set_input(gradient({2, 2})));
  const Context context =
      box.cached_context({.system_cache_folders = std::vector{box.path("shipped")}});
  Player player(context);
  must(stage.gpu->attach(player, stage.gpu->handles()));
  const auto draw = [&](const headless::Targets& targets) {
    return stage.gpu->draw(player, {.input_size = {2, 2}, .output_size = {4, 4}}, targets);
  };
  must(stage.gpu->submit(draw));
  player.load(presets.front());
  must(player.wait());
  must(stage.gpu->submit(draw));
  CHECK(context.statistics().cache_misses == 0);
  CHECK(context.statistics().shaders_compiled == 0);
}

struct CountingFiles final : FileSystem {
  FileStatus status(const std::string& path) const override { return real->status(path); }
  Result<std::string> read(const std::string& path) const override {
    ++reads;
    return real->read(path);
  }

  std::shared_ptr<const FileSystem> real = os::native_files();
  mutable std::atomic<int> reads = 0;
};

TEST_CASE("A check for edits reads a file only if its time says too little", "[player]") {
  const Sandbox box;
  const std::string path = box.write("a.slang", tinted(1));
  const bool is_old = GENERATE(false, true);
  if (is_old) box.run("touch -d 2020-01-01 a.slang");
  const auto files = std::make_shared<CountingFiles>();
  const Context context({.no_cache = true, .files = files});
  runtime::PresetVersion version = runtime::preset_in_file(context, path, {});
  version.opened = version.source->open(runtime::PresetSource::Warnings::Log);
  runtime::Clock::time_point time;
  runtime::EditWatcher watcher(*loader::Services::of(context).scheduler, [&] { return time; });
  const auto is_edited = [&] {
    time += std::chrono::seconds(1);
    return watcher.is_edited(version, true) || watcher.is_edited(version, true);
  };
  files->reads = 0;
  CHECK_FALSE(is_edited());
  if (is_old) CHECK(files->reads == 0);
  // A file that is written twice within one tick of its clock keeps its time.
  box.write("b.slang", tinted(2));
  box.run(is_old ? "cp b.slang a.slang" : "touch -r a.slang b.slang; cp -p b.slang a.slang");
  CHECK(is_edited());
}

}  // namespace
}  // namespace halation::test
