// Chains that bake themselves.
#include <cstring>

#include "tests/runtime/counter.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/faulty_vulkan.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

using Names = std::vector<std::string>;

// Frames of this length rest for 1.5 seconds in 15 of them.
constexpr std::uint32_t kTenthOfASecond = 100'000;

Shader scaling_by(const std::string& parameter) {
  return {.main = fmt::format("FragColor = texture(Source, uv) * {} + SourceSize.z;", parameter),
          .members = fmt::format("float {}; vec4 SourceSize;", parameter),
          .header = fmt::format("#pragma parameter {} \"\" 1 0 9", parameter)};
}

// A chain without a GPU, of one pass that reads A and one that reads B.
struct Baking : Sandbox {
  explicit Baking(bool never_wait = false)
      : compiled(share(must(
            context.load(write_preset({scaling_by("A"), scaling_by("B")}), AnyTarget(Glsl{330}))))),
        chain(must(Chain::create(context, compiled, DeviceTraits{},
                                 {.auto_bake = true, .never_wait = never_wait}))) {}

  // Plans some frames, and lets any baking that one has begun end before the next.
  void play(int frames = 1) {
    for (; frames > 0; --frames) {
      plan = must(chain.plan(frame));
      must(chain.prepare_all());
    }
  }
  // Returns the uniforms other than MVP that a pass has not had baked.
  Names live_in(std::size_t pass) const {
    Names names;
    const BindingMap bindings = plan->programs[pass].program->bindings();
    for (const UniformMember& member : bindings.uniforms.value().members)
      names.push_back(member.name);
    std::erase(names, "MVP");
    return names;
  }
  const std::string& code(std::size_t pass) const {
    return plan->programs[pass].program->fragment.code;
  }
  std::uint64_t compiles() const { return context.statistics().shaders_compiled; }

  Context context = cached_context();
  Chain::Compiled compiled;
  Chain chain;
  Frame frame{.input_size = {4, 4}, .output_size = {8, 8}, .frame_time_delta = kTenthOfASecond};
  const FramePlan* plan = nullptr;
};

TEST_CASE("The first frame is baked with the values that were set by then", "[runtime]") {
  Baking baking;
  if (GENERATE(false, true)) must(baking.chain.prepare_all());
  must(baking.chain.set_parameter("A", 7));
  baking.play();
  CHECK(contains(baking.code(0), "* 7.0"));
  CHECK(baking.live_in(0) == Names{"SourceSize"});
  CHECK(baking.context.statistics().shaders_parsed == 2);
}

TEST_CASE("A changed value is live in just the passes that read it, until it has rested",
          "[runtime]") {
  Baking baking;
  baking.play();
  const auto untouched = baking.plan->programs[1].program;
  must(baking.chain.set_parameter("A", 3));
  baking.play();
  CHECK(baking.live_in(0) == Names{"A", "SourceSize"});
  CHECK(baking.plan->programs[1].program == untouched);
  float value = 0;
  std::memcpy(&value, &baking.plan->uniform_bytes[baking.plan->steps[0].uniforms.offset + 64],
              sizeof value);
  CHECK(value == 3);

  baking.play(14);
  CHECK_FALSE(baking.chain.is_fully_baked());
  baking.play(2);
  CHECK(baking.chain.is_fully_baked());
  CHECK(baking.live_in(0).empty());
  CHECK(contains(baking.code(0), "* 3.0"));
  CHECK(contains(baking.code(0), "0.25"));

  const std::uint64_t compiles = baking.compiles();
  must(baking.chain.set_parameter("A", 4));
  baking.frame.input_size = {5, 5};
  baking.play();
  CHECK(baking.live_in(0) == Names{"A", "SourceSize"});
  CHECK(baking.compiles() == compiles);
}

TEST_CASE("A slider that is dragged for a minute causes few compiles", "[runtime]") {
  Baking baking;
  baking.play();
  const std::size_t entries = baking.files("cache").size();
  const std::uint64_t before = baking.compiles();
  const int frames_between_moves = GENERATE(1, 20);
  for (int i = 0; i < 600 / frames_between_moves; ++i) {
    must(baking.chain.set_parameter("A", static_cast<float>(i + 2)));
    baking.play(frames_between_moves);
  }
  // A first pause bakes both passes, and the next would have to be longer.
  CHECK(baking.compiles() - before == (frames_between_moves == 1 ? 0 : 2));
  // That bake is kept for the next launch: two programs, and two entries that name its sizes.
  CHECK(baking.files("cache").size() - entries <= (frames_between_moves == 1 ? 0 : 4));
}

TEST_CASE("A game that flips between two sizes has each baked at most once", "[runtime]") {
  Baking baking;
  baking.play();
  const std::uint64_t before = baking.compiles();
  const int frames_between_flips = GENERATE(1, 50);
  for (std::uint32_t flip = 0; flip < 40; ++flip) {
    baking.frame.input_size.width = 4 + 4 * (flip % 2);
    baking.play(frames_between_flips);
  }
  CHECK(baking.compiles() - before == (frames_between_flips == 1 ? 0 : 4));
  CHECK(baking.chain.is_fully_baked() == (frames_between_flips > 1));
}

TEST_CASE("A second run finds the first values and sizes in the cache", "[runtime]") {
  Baking baking;
  baking.play(20);
  const std::uint64_t before = baking.compiles();
  baking.chain =
      must(Chain::create(baking.context, baking.compiled, DeviceTraits{}, {.auto_bake = true}));
  baking.play(20);
  CHECK(baking.chain.is_fully_baked());
  CHECK(baking.compiles() == before);
}

TEST_CASE("A host that never waits gets a new value late, and never old sizes",
          "[runtime][threads]") {
  Baking baking(/*never_wait=*/true);
  baking.play(20);
  REQUIRE(baking.chain.is_fully_baked());
  must(baking.chain.set_parameter("A", 3));
  baking.frame.input_size = {5, 5};
  baking.play();
  CHECK(baking.live_in(1) == Names{"SourceSize"});
  baking.play();
  CHECK(baking.live_in(0) == Names{"A", "SourceSize"});
}

TEST_CASE("A value that waits for its programs is not half applied", "[runtime][threads]") {
  TestStage stage(Host::Gl);
  stage.set_output({1, 1});
  // The divisor is 0, so it stays a uniform, and the other use of P becomes a constant.
  const Shader shader{.main = "FragColor = vec4(uv.x / P, P, 0, 1);",
                      .members = "float P;",
                      .header = "#pragma parameter P \"\" 0 0 1"};
  stage.chain = must(stage.gpu->create_chain(stage.cached_context(),
                                             must(stage.load({shader}, "", Glsl{330})),
                                             {.auto_bake = true, .never_wait = true}));
  stage.draw(gradient({1, 1}));
  const Color before = pixel(stage.picture(), 0, 0);
  CHECK(before == Color{255, 0, 0, 255});
  must(stage.chain->set_parameter("P", 1));
  stage.draw(gradient({1, 1}));
  const Color after = pixel(stage.picture(), 0, 0);
  CHECK((after == before || is_near(after, {128, 255, 0, 255})));
}

TEST_CASE("Once a menu is open, no slider needs a compile", "[runtime]") {
  Baking baking;
  baking.chain.set_menu_open(true);
  baking.play(10);
  CHECK(baking.live_in(0) == Names{"SourceSize"});
  const std::uint64_t before = baking.compiles();
  must(baking.chain.set_parameter("B", 3));
  baking.play(10);
  CHECK(baking.live_in(1) == Names{"B", "SourceSize"});
  CHECK(baking.compiles() == before);
  baking.chain.set_menu_open(false);
  baking.play(7);
  CHECK(baking.chain.is_fully_baked());
}

TEST_CASE("A paused game's menu is served by preparing alone", "[runtime]") {
  Baking baking;
  baking.play();
  baking.chain.set_menu_open(true);
  must(baking.chain.prepare());
  must(baking.chain.prepare_all());
  must(baking.chain.set_parameter("A", 3));
  baking.play();
  CHECK(baking.plan->programs[1].program == baking.compiled->passes[1].program);
}

TEST_CASE("A slider that is dragged in a menu without frames is not baked at each position",
          "[runtime]") {
  Baking baking;
  baking.play(20);
  baking.chain.set_menu_open(true);
  const auto drag_to = [&](float value) {
    must(baking.chain.set_parameter("A", value));
    must(baking.chain.prepare());
    must(baking.chain.prepare_all());
  };
  for (int calm = 0; calm < 400; ++calm) must(baking.chain.prepare());
  drag_to(2);
  const std::uint64_t before = baking.compiles();
  for (const float value : {3.F, 4.F, 5.F}) drag_to(value);
  CHECK(baking.compiles() == before);
}

TEST_CASE("A minimised window's sizes are not baked", "[runtime]") {
  Baking baking;
  baking.frame.output_size = {};
  baking.play(40);
  CHECK_FALSE(baking.chain.is_fully_baked());
}

TEST_CASE("A steady frame of a chain that bakes itself allocates nothing", "[runtime]") {
  Baking baking;
  baking.play(GENERATE(2, 20));
  const std::size_t before = allocations_so_far();
  for (int i = 0; i < 8; ++i) (void)baking.chain.plan(baking.frame);
  CHECK(allocations_so_far() == before);
}

TEST_CASE("A pass whose source is gone runs unbaked, with a warning", "[runtime]") {
  const Sandbox box;
  const std::string path = box.write_preset({scaling_by("A")});
  must(box.cached_context().load(path, Spirv{}));
  const auto compiled = share(must(box.cached_context().load(path, Spirv{})));
  box.write("0.slang", "It was edited.");
  Diagnostics warnings;
  const Context context(
      {.no_cache = true, .log = [&](const Diagnostic& each) { warnings.push_back(each); }});
  Chain chain = must(Chain::create(context, compiled, DeviceTraits{}, {.auto_bake = true}));
  CHECK(must(chain.plan({{4, 4}, {4, 4}}))->programs[0].program == compiled->passes[0].program);
  REQUIRE(warnings.size() == 1);
  CHECK(contains(warnings[0].message, "runs unbaked"));
}

TEST_CASE("A pack runs with automatic baking, and keeps its own code", "[runtime]") {
  const Sandbox box;
  const Context context = uncached_context();
  must(context.pack({box.write_preset({scaling_by("A")})}, box.path("p.halpack"),
                    {.targets = {Spirv{}}}));
  const auto compiled = share(must(context.load(box.path("p.halpack"), Spirv{})));
  Chain chain = must(Chain::create(context, compiled, DeviceTraits{}, {.auto_bake = true}));
  CHECK(must(chain.plan({{4, 4}, {4, 4}}))->programs[0].program == compiled->passes[0].program);
}

// With SHOW at 0, nobody reads the counter or the second pass, and nobody samples Extra.
const std::vector<Shader> kSwitched{
    kCounter,
    {.main = "FragColor = texture(Source, uv) * 0.5 + texture(Extra, uv) * SourceSize.z;",
     .members = "vec4 SourceSize;",
     .declarations = "layout(binding = 2) uniform sampler2D Extra;"},
    {.main =
         "FragColor = vec4(OutputSize.z); if (SHOW > 0.0) FragColor += texture(Source, uv) * SHOW;",
     .members = "float SHOW; vec4 OutputSize;",
     .header = "#pragma parameter SHOW \"\" 0 0 1"}};
constexpr std::string_view kSwitchedKeys = "textures = Lut;Extra\nLut = lut.png\nExtra = lut.png\n";

TEST_CASE(
    "While a slider is dragged, the size changes and both rest, every frame is the unbaked one",
    "[chains][threads][backends]") {
  TestStage stage(ANY_BACKEND(Host::Vulkan, Host::Gl, Host::Gles));
  const bool waits_for_baking = GENERATE(false, true);
  stage.write("lut.png", gradient({2, 2}, 77));
  const Context context = stage.cached_context();
  const Compiled compiled =
      must(context.load(stage.write_preset(kSwitched, kSwitchedKeys), stage.gpu->target()));
  Chain unbaked = must(stage.gpu->create_chain(context, compiled, stage.chain_options));
  ChainOptions baking = stage.chain_options;
  baking.auto_bake = true;
  Chain baked = must(stage.gpu->create_chain(context, compiled, baking));
  const headless::WaitOnExit wait(*stage.gpu);

  int fully_baked_frames = 0;
  for (std::uint32_t count = 0; count < 200; ++count) {
    INFO("frame " << count);
    const Frame frame{.input_size = {count < 90 ? 4U : 6U, 4},
                      .output_size = {count < 95 ? 4U : 8U, 4},
                      .frame_time_delta = kTenthOfASecond};
    stage.set_output(frame.output_size);
    must(stage.gpu->set_input(gradient(frame.input_size, static_cast<int>(count))));
    std::vector<Image> pictures;
    for (Chain* chain : {&unbaked, &baked}) {
      if (count >= 25 && count < 45)
        must(chain->set_parameter("SHOW", static_cast<float>(count) / 50));
      if (count == 180) must(chain->set_parameter("STEP", 2));
      must(stage.gpu->draw(*chain, frame));
      pictures.push_back(stage.picture());
    }
    // An error of one step in every channel would still be 48 dB, so half of them must be exact.
    std::size_t squared_error = 0;
    for (std::size_t i = 0; i < pictures[0].pixels.size(); ++i) {
      const int difference = pictures[0].pixels[i] - pictures[1].pixels[i];
      squared_error += static_cast<std::size_t>(difference * difference);
    }
    REQUIRE(2 * squared_error <= pictures[0].pixels.size());
    fully_baked_frames += baked.is_fully_baked() ? 1 : 0;
    if (waits_for_baking) must(baked.prepare_all());
  }
  // It rests for 15, 30 and 60 frames, from frames 0, 44 and 95.
  if (waits_for_baking) CHECK(fully_baked_frames == 9 + 15 + 24);
}

TEST_CASE("If the driver refuses a baked program, the unbaked one draws", "[chains]") {
  TestStage stage(Host::Vulkan);
  FaultyVulkan faulty(stage.gpu->handles().vulkan);
  faulty.device.output_format = GENERATE(0U, 37U);  // VK_FORMAT_R8G8B8A8_UNORM
  Diagnostics warnings;
  const Context context =
      stage.cached_context({.log = [&](const Diagnostic& each) { warnings.push_back(each); }});
  const Shader shader{.main = "FragColor = vec4(A / 255.0);",
                      .members = "float A;",
                      .header = "#pragma parameter A \"\" 9 0 99"};
  const auto compiled = share(must(context.load(stage.write_preset({shader}), Spirv{})));
  stage.chain = must(Chain::create(context, compiled, faulty.device, {.auto_bake = true}));
  faulty.pipelines_to_refuse = 1;
  if (GENERATE(false, true)) must(stage.chain->prepare_all());
  stage.draw(gradient({1, 1}));
  CHECK(pixel(stage.picture(), 0, 0) == Color{9, 9, 9, 255});
  CHECK(codes_of(warnings) == Names{"driver-refused"});
  stage.chain.reset();
  CHECK(faulty.objects == 0);
}

TEST_CASE("A chain that runs out of memory while a value goes live draws it in the next frame",
          "[chains]") {
  TestStage stage(Host::Vulkan);
  FaultyVulkan faulty(stage.gpu->handles().vulkan);
  const Context context = stage.cached_context();
  const Shader shader{.main = "FragColor = vec4(A / 255.0);",
                      .members = "float A;",
                      .header = "#pragma parameter A \"\" 9 0 99"};
  const auto compiled = share(must(context.load(stage.write_preset({shader}), Spirv{})));
  must(stage.gpu->set_input(gradient({1, 1})));
  const Frame frame{.input_size = {1, 1}, .output_size = {4, 4}};
  for (int calls = 0; faulty.calls_before_fault < 0; ++calls) {
    INFO("after " << calls << " calls");
    Chain chain = must(Chain::create(context, compiled, faulty.device, {.auto_bake = true}));
    const headless::WaitOnExit wait(*stage.gpu);
    must(stage.gpu->draw(chain, frame));
    must(chain.set_parameter("A", 20));
    faulty.calls_before_fault = calls;
    if (!stage.gpu->draw(chain, frame)) must(stage.gpu->draw(chain, frame));
    CHECK(pixel(stage.picture(), 0, 0) == Color{20, 20, 20, 255});
  }
  CHECK(faulty.objects == 0);
}

}  // namespace
}  // namespace halation::test
