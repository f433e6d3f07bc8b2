// After the first picture, no frame waits for work that the user did not just ask for.
#include "tests/runtime/counter.hpp"
#include "tests/support/imitated_driver.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

#define QUICK_DRIVERS DriverKind::OnWorkers, DriverKind::Parallel, DriverKind::Queued
#define STALLING_DRIVERS DriverKind::Serial, DriverKind::SerialInSecret, DriverKind::AtFirstDraw

Shader weighted_by(const std::string& parameter) {
  return {.main = fmt::format("FragColor = texture(Source, uv) * {} + SourceSize.z;", parameter),
          .members = fmt::format("float {}; vec4 SourceSize;", parameter),
          .header = fmt::format("#pragma parameter {} \"\" 1 0 9", parameter)};
}

struct Pacing : Sandbox {
  explicit Pacing(DriverKind given) : kind(given) { launch(); }

  void launch() {
    game.reset();
    game.emplace(*this, kind, preset);
  }
  int play(int frames) { return game->play(frames); }
  void set(const char* name, float value) { must(game->chain->values->set(name, value)); }
  bool is_fully_baked() const { return game->chain->baker.is_fully_baked(); }
  // Returns whether the next frame's programs have a uniform of this name.
  bool is_live(std::string_view name) {
    return std::ranges::any_of(
        must(game->chain->baker.bake_for(game->frame))->passes, [&](const auto& pass) {
          return std::ranges::count(pass.program->bindings().uniforms.value().members, name,
                                    &UniformMember::name) > 0;
        });
  }

  DriverKind kind;
  std::string preset = write_preset({weighted_by("A"), weighted_by("B")});
  std::optional<ImitatedGame> game;
};

TEST_CASE("A driver that builds in the background gets better programs in no frame's time",
          "[runtime][threads]") {
  Pacing pacing(GENERATE(QUICK_DRIVERS));
  pacing.play(1);
  CHECK(pacing.play(60) == 0);
  CHECK(pacing.is_fully_baked());

  pacing.set("A", 3);
  CHECK(pacing.play(1) == 0);
  CHECK(pacing.is_live("A"));
  CHECK(pacing.play(100) == 0);
  CHECK(pacing.is_fully_baked());

  pacing.game->frame.input_size = {5, 5};
  CHECK(pacing.play(1) == 0);
  CHECK_FALSE(pacing.is_live("B"));
  CHECK(pacing.play(140) == 0);
  CHECK(pacing.is_fully_baked());
}

TEST_CASE("A driver that would stall gets nothing during play, and catches up in a pause",
          "[runtime][threads]") {
  Pacing pacing(GENERATE(STALLING_DRIVERS));
  CHECK(pacing.play(1) == 1);
  const int pipelines = pacing.game->log.pipelines;
  const std::uint64_t compiled = pacing.game->context.statistics().shaders_compiled;
  CHECK(pacing.play(60) == 0);
  CHECK(pacing.game->log.pipelines == pipelines);
  // Each of the two passes is built for the optimiser to read, and then baked.
  CHECK(pacing.game->context.statistics().shaders_compiled == compiled + 4);
  CHECK_FALSE(pacing.is_fully_baked());

  // The user has asked for this one wait.
  pacing.set("A", 3);
  CHECK(pacing.play(1) == 1);
  CHECK(pacing.play(60) == 0);
  pacing.game->frame.input_size = {5, 5};
  CHECK(pacing.play(80) == 0);

  pacing.game->frame.paused = true;
  CHECK(pacing.play(10) > 0);
  pacing.game->frame.paused = false;
  CHECK(pacing.play(60) == 0);
  CHECK(pacing.is_fully_baked());
}

TEST_CASE("A pause that is too short for the driver leaves no stall behind", "[runtime][threads]") {
  Pacing pacing(GENERATE(STALLING_DRIVERS));
  pacing.play(30);
  pacing.game->frame.paused = true;
  pacing.play(GENERATE(1, 2, 3));
  pacing.game->frame.paused = false;
  CHECK(pacing.play(60) == 0);
}

TEST_CASE("In a menu no slider waits, and closing it brings the fast programs back",
          "[runtime][threads]") {
  Pacing pacing(GENERATE(STALLING_DRIVERS));
  pacing.play(1);
  pacing.game->chain->is_menu_open = true;
  pacing.play(10);
  for (int value = 2; value < 9; ++value) {
    pacing.set("A", static_cast<float>(value));
    CHECK(pacing.play(2) == 0);
  }
  CHECK(pacing.is_live("B"));
  pacing.game->chain->is_menu_open = false;
  pacing.play(1);
  CHECK_FALSE(pacing.is_live("B"));
  CHECK(pacing.play(60) == 0);
}

TEST_CASE("A custom host's driver that compiles at a first draw gets new programs only in a menu",
          "[runtime][threads]") {
  const Sandbox box;
  const bool compiles_at_first_draw = GENERATE(false, true);
  const Context context = box.cached_context({.jobs = 1});
  Chain chain = must(Chain::create(
      context, share(must(context.load(box.write_preset({weighted_by("A")}), AnyTarget(Spirv{})))),
      DeviceTraits{.prepare = [](const FramePlan&) { return Result<>(); },
                   .compiles_at_first_draw = compiles_at_first_draw},
      {.auto_bake = true}));
  std::set<const AnyProgram*> drawn;
  const auto new_programs_in = [&](int frames) {
    const std::size_t before = drawn.size();
    for (int i = 0; i < frames; ++i) {
      const FramePlan* plan = must(
          chain.plan({.input_size = {4, 4}, .output_size = {8, 8}, .frame_time_delta = 100'000}));
      drawn.insert(plan->programs.at(0).program.get());
      finish_background_work(context);
    }
    return drawn.size() - before;
  };
  new_programs_in(1);
  CHECK(new_programs_in(40) == (compiles_at_first_draw ? 0 : 1));
  chain.set_menu_open(true);
  new_programs_in(10);
  must(chain.set_parameter("A", 2));
  CHECK(new_programs_in(1) == (compiles_at_first_draw ? 0 : 1));
}

TEST_CASE("A game that is started again begins fully baked, and no other size waits",
          "[runtime][threads]") {
  Pacing pacing(GENERATE(QUICK_DRIVERS, STALLING_DRIVERS));
  pacing.play(1);
  pacing.set("A", 3);
  pacing.play(60);

  pacing.launch();
  pacing.set("A", 3);
  const bool begins_at_another_size = GENERATE(false, true);
  if (begins_at_another_size) pacing.game->frame.input_size = {6, 6};
  pacing.play(1);
  CHECK(pacing.is_fully_baked() == !begins_at_another_size);
  // Direct3D 11 may still be working on the programs that the first picture did not need.
  if (pacing.kind == DriverKind::Queued) pacing.play(10);
  for (std::uint32_t flip = 0; flip < 6; ++flip) {
    pacing.game->frame.input_size = flip % 2 == 0 ? Size{6, 6} : Size{4, 4};
    CHECK(pacing.play(5) == 0);
    CHECK(pacing.is_fully_baked() == (flip % 2 == 1));
  }
}

TEST_CASE("What a driver has shown of itself is known in later runs, when its cache hides it",
          "[runtime][threads]") {
  Pacing pacing(GENERATE(DriverKind::OnWorkers, DriverKind::AtFirstDraw));
  pacing.play(10);
  pacing.launch();
  pacing.play(1);
  CHECK(pacing.play(60) == 0);
  CHECK(pacing.is_fully_baked() == (pacing.kind == DriverKind::OnWorkers));
}

TEST_CASE("A Direct3D 11 driver that compiles at a first draw stalls only once",
          "[runtime][threads]") {
  Pacing pacing(DriverKind::QueuedUntilDraw);
  pacing.play(1);
  CHECK(pacing.play(60) == 1);
  pacing.launch();
  pacing.game->frame.input_size = {5, 5};
  pacing.play(1);
  CHECK(pacing.play(100) == 0);
}

TEST_CASE("Warming up the programs for other sizes changes no pixel",
          "[chains][threads][backends]") {
  TestStage stage(ANY_BACKEND(Host::Vulkan, Host::Gl, Host::Gles));
  stage.write("lut.png", gradient({2, 2}, 77));
  const Shader sized{
      .main = "FragColor = texture(Source, uv) + vec4(0, 0, OutputSize.x / 255.0, 0);",
      .members = "vec4 OutputSize;"};
  const Shader measuring{
      .main = "FragColor = textureLod(Source, uv, 0.0); FragColor.g = SourceSize.x / 255.0;",
      .members = "vec4 SourceSize;"};
  const Context context = stage.cached_context();
  const Compiled compiled =
      must(context.load(stage.write_preset({kCounter, measuring, sized},
                                           fmt::format("{}mipmap_input1 = true", kCounterKeys)),
                        stage.gpu->target()));
  const Frame frame{.viewport = Rect{1, 1, {2, 2}}, .frame_time_delta = 100'000};
  stage.chain = must(stage.gpu->create_chain(context, compiled, {.auto_bake = true}));
  for (int count = 0; count < 20; ++count) {
    stage.draw(gradient({2, 2}), frame);
    must(stage.chain->prepare_all());
  }

  stage.gpu->wait();
  stage.chain = must(stage.gpu->create_chain(context, compiled, {.auto_bake = true}));
  stage.set_output({4, 4}, 9);
  stage.draw(gradient({2, 2}), frame);
  CHECK(stage.chain->is_fully_baked());
  const Image first = stage.picture();
  CHECK(pixel(first, 0, 0) == Color{9, 9, 9, 9});

  CHECK(pixel(first, 1, 1) == Color{1, 2, 77 + 2, 255});
  stage.draw(gradient({3, 2}), frame);
  CHECK(pixel(stage.picture(), 1, 1) == Color{2, 3, 77 + 2, 255});
}

}  // namespace
}  // namespace halation::test
