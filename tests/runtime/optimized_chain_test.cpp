// What the optimiser makes of whole chains, and when a chain draws with the result.
#include <algorithm>

#include "loader/services.hpp"
#include "runtime/baking/optimizing.hpp"
#include "runtime/chain_state.hpp"
#include "tests/support/optimizing.hpp"
#include "tests/support/stage.hpp"

namespace halation::test::optimized_chains {
namespace {

using runtime::ChainState;
using runtime::OptimizedDraw;
using runtime::OptimizedDraws;

const Frame kScreen{.input_size = {320, 240}, .output_size = {1280, 960}};
const Frame kSmall{.input_size = {4, 4}, .output_size = {8, 8}};

// It gives each channel back unchanged, at great cost, and adds STEP to red.
const Shader kCostly{.main = R"(vec3 color = texture(Source, uv).rgb;
               for (int i = 0; i < 8; ++i) color = pow(pow(color, vec3(1.25)), vec3(0.8));
               FragColor = vec4(color + vec3(STEP / 255.0, 0, 0), 1);)",
                     .members = "float STEP;",
                     .header = "#pragma parameter STEP \"\" 7 0 100"};

// A chain for a custom host, which needs no GPU.
struct Planned : Sandbox {
  explicit Planned(const std::vector<Shader>& passes, std::string_view keys = {},
                   const ChainOptions& options = {.auto_bake = true},
                   const DeviceTraits& device = {.runs_any_program = true})
      : chain(must(Chain::create(context,
                                 share(must(context.load(write_preset(passes, keys), Spirv{}))),
                                 device, options))) {}

  OptimizedDraws optimized(const Frame& frame = kScreen) const {
    return plant_draws(chain, frame, {});
  }

  // Plays for long enough to bake the sizes.
  void settle(Frame frame = kScreen) {
    frame.frame_time_delta = 100'000;
    for (int i = 0; i < 40; ++i) {
      must(chain.plan(frame));
      must(chain.prepare_all());
    }
    CHECK(chain.is_fully_baked());
  }

  runtime::OptimizeOrder order() const {
    const ChainState& state = ChainState::of(chain);
    return {state.planner.setup(), state.settings.values,
            runtime::FrameSizes::of(kScreen, state.active_passes)};
  }

  Context context = cached_context();
  Chain chain;
};

TEST_CASE("A pass that would gain nothing keeps its baked program", "[optimizer]") {
  const Planned light({{.main = "FragColor = vec4(texture(Source, uv).rgb * uv.y, 1);"}});
  const OptimizedDraws kept = light.optimized();
  REQUIRE(kept.draws.size() == 1);
  CHECK(contains(kept.draws[0].explanation, "would not gain"));

  const Planned heavy({kCostly});
  CHECK(heavy.optimized().draws.at(0).output.size == Size{320, 240});
  CHECK(heavy.optimized({.input_size = {1920, 1440}, .output_size = {1280, 960}}).draws.size() ==
        1);
}

TEST_CASE("A pass that the optimiser cannot follow is left, with the cause", "[optimizer]") {
  const auto [shader, cause] = GENERATE(
      std::pair{Shader{.vertex_main = "gl_Position.x *= 0.5;"}, "moves its vertices"},
      std::pair{Shader{.vertex_main = "for (int i = 0; i < 30000; ++i) uv = sin(uv);"}, "long"},
      std::pair{Shader{.main = "float bins[64]; for (int i = 0; i < 9000; ++i) bins[int(uv.x * i) "
                               "% 64] += 1.0; FragColor = vec4(bins[1]);"},
                "long"},
      std::pair{Shader{.main = "precise float x = uv.x * uv.y + uv.x; FragColor = vec4(x);"},
                "precise"},
      std::pair{
          Shader{
              .main =
                  "FragColor = vec4(0.001); while (FragColor.r < uv.x) FragColor *= 1.1 + uv.y;"},
          "loop"},
      std::pair{Shader{.main = "FragColor = vec4(uv, uv); for (int i = 0; i < 1000000000; ++i) "
                               "FragColor = sin(FragColor);"},
                "long"});
  const OptimizedDraws optimized = Planned({shader, kCostly}).optimized();
  CHECK(contains(optimized.draws.at(0).explanation, cause));
  CHECK(optimized.draws.at(1).is_table);
}

TEST_CASE("A pass that only passes on a flag is dropped, and unread channels with their bytes",
          "[optimizer]") {
  const Shader flagger{.main = "FragColor = vec4(texture(Source, uv).rgb, 0.2);"};
  const auto reader = [](std::string_view channel) {
    return Shader{
        .main = fmt::format("FragColor = texture(Source, vec2(0.5) + uv * 0.1).{};", channel)};
  };
  constexpr std::string_view kKeys = "scale_type0 = source\nfloat_framebuffer0 = true";
  const OptimizedDraws folded = Planned({flagger, reader("aaaa")}, kKeys).optimized();
  REQUIRE(folded.draws.size() == 1);
  CHECK(folded.draws[0].inputs.empty());
  CHECK(Planned({flagger, reader("rrrr")}, kKeys).optimized().draws.at(0).output.format ==
        Format::R16_SFLOAT);
}

TEST_CASE("Two passes of one size become one draw, which errors blame on the first",
          "[optimizer]") {
  const Shader halver{.main = "FragColor = texture(Source, uv) * 0.5;"};
  Planned planned({halver, halver}, "scale_type0 = viewport");
  planned.settle();
  const runtime::Planner& planner = ChainState::of(planned.chain).planner;
  REQUIRE(planner.graph().nodes.size() == 1);
  CHECK(planner.graph().nodes[0].source_passes == std::vector<std::uint32_t>{0, 1});
  CHECK(planner.blame(planner.graph().nodes[0].program, {}).pass == 0);
}

TEST_CASE("A pass that samples between two texels keeps its sizes as uniforms", "[optimizer]") {
  const Shader blocky{
      .main = "FragColor = texture(Source, floor(uv * SourceSize.xy) / SourceSize.xy);",
      .members = "vec4 SourceSize;"};
  const OptimizedDraw draw = Planned({blocky}).optimized().draws.at(0);
  CHECK(contains(draw.explanation, "between two texels"));
  CHECK(std::ranges::count(draw.program.inputs.uniforms, UniformSource::Kind::TextureSize,
                           &UniformSource::kind) == 1);
}

TEST_CASE("Passes are fused only up to a length that the optimiser can walk", "[optimizer]") {
  const Shader deep{.main =
                        "float x = texture(Source, uv).r; for (int i = 0; i < 3000; ++i) x = "
                        "sin(x); FragColor = vec4(x);"};
  CHECK(Planned({deep, deep, deep}).optimized({{4, 4}, {4, 4}}).draws.size() == 3);
}

TEST_CASE("Only a chain that bakes, is not inspected and runs any program is optimised",
          "[optimizer]") {
  const bool asks = GENERATE(false, true);
  const bool inspects = GENERATE(false, true);
  Planned planned({kCostly}, {}, {.inspect_passes = inspects, .auto_bake = true},
                  {.runs_any_program = asks});
  planned.settle();
  CHECK(drew_optimized(planned.chain) == (asks && !inspects));
}

TEST_CASE("A chain is only baked if its tables pass its budget, or its host moves the picture",
          "[optimizer]") {
  const bool is_poor = GENERATE(false, true);
  Planned planned({kCostly}, {}, {.memory_budget = is_poor ? 1000U : 0U, .auto_bake = true});
  Frame frame = kScreen;
  if (!is_poor) frame.mvp = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  planned.settle(frame);
  planned.settle(frame);
  CHECK_FALSE(drew_optimized(planned.chain));
}

TEST_CASE("A cancelled optimiser gives no draws", "[optimizer]") {
  const Planned planned({kCostly});
  const std::atomic<bool> is_cancelled = true;
  CHECK(refusal(make_draws(planned.context, planned.order(), is_cancelled)).code ==
        Code::Cancelled);
}

TEST_CASE("Damaged draws are refused, or can still be planned", "[optimizer]") {
  const Planned planned({kCostly, kCostly}, "scale_type0 = source\nscale0 = 3");
  const runtime::OptimizeOrder order = planned.order();
  const std::string bytes = encode_draws(planned.optimized());
  CHECK(encode_draws(must(decode_draws(bytes, order))) == bytes);
  std::size_t refusals = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 3);
    Result<OptimizedDraws> draws = decode_draws(damaged, order);
    refusals += draws ? 0 : 1;
    // Most of the bytes are code, which no plan reads.
    if (!draws || at % 8 != 0) continue;
    runtime::Planner planner(order.chain.compiled, order.chain.device, order.chain.options);
    planner.use(order.chain.compiled->passes,
                std::make_shared<const OptimizedDraws>(*std::move(draws)));
    CHECK(planner.plan(kScreen, runtime::Settings(*order.chain.compiled)));
  }
  CHECK(refusals > 100);
}

struct OptimizedStage : TestStage {
  OptimizedStage(Host host, const std::vector<Shader>& passes, std::string_view keys = {})
      : TestStage(host) {
    chain_options.auto_bake = true;
    set_output(kSmall.output_size);
    use(passes, keys);
  }

  void settle() {
    for (int i = 0; i < 70; ++i) {
      draw(gradient({4, 4}), {.frame_time_delta = 100'000});
      must(chain->prepare_all());
      if (chain->is_fully_baked()) return;
    }
    FAIL("the chain never baked its sizes");
  }
  int red(Size input = {4, 4}) {
    draw(gradient(input));
    return pixel(picture(), 2, 0)[0];
  }
};

TEST_CASE("An optimised chain follows a slider and a new size in the next frame",
          "[optimizer][backends]") {
  OptimizedStage stage(ANY_BACKEND(Host::Vulkan, Host::Gles), {kCostly});
  CHECK(plant_draws(*stage.chain, kSmall).draws.at(0).is_table);
  stage.settle();
  CHECK(stage.red() == 30 + 7);
  CHECK(drew_optimized(*stage.chain));
  CHECK(stage.red({8, 8}) == 50 + 7);
  CHECK(stage.red() == 30 + 7);
  CHECK(drew_optimized(*stage.chain));
  must(stage.chain->set_parameter("STEP", 20));
  CHECK(stage.red() == 30 + 20);
  CHECK_FALSE(drew_optimized(*stage.chain));
}

TEST_CASE("Feedback goes on through the swap to optimised draws", "[optimizer][backends]") {
  const Shader counter{.main = "FragColor = texture(PassFeedback0, uv) + vec4(1.0 / 255.0);",
                       .declarations = "layout(binding = 2) uniform sampler2D PassFeedback0;"};
  OptimizedStage stage(ANY_BACKEND(Host::Vulkan, Host::Gl), {counter, kCostly});
  plant_draws(*stage.chain, kSmall);
  int frames = 0;
  while (frames < 200 && !drew_optimized(*stage.chain)) {
    stage.draw(gradient({4, 4}), {.frame_time_delta = 100'000});
    must(stage.chain->prepare_all());
    ++frames;
  }
  CHECK(drew_optimized(*stage.chain));
  CHECK(stage.red() == frames + 1 + 7);
}

TEST_CASE("The baked chain draws if the driver refuses an optimised program", "[optimizer]") {
  OptimizedStage stage(Host::Gl, {kCostly});
  OptimizedDraws optimized = plant_draws(*stage.chain, kSmall);
  auto broken = std::make_shared<AnyProgram>(*optimized.draws.at(0).program.program);
  broken->fragment.code += "not GLSL";
  optimized.draws[0].program.program = broken;
  const ChainState& state = ChainState::of(*stage.chain);
  const Digest key =
      must(runtime::cache_key_of({state.planner.setup(), state.settings.values, optimized.sizes}));
  loader::Services::of(state.context).cache->put(key, encode_draws(optimized));
  stage.settle();
  CHECK(stage.red() == 30 + 7);
  CHECK_FALSE(drew_optimized(*stage.chain));
  stage.forgive("error");
}

}  // namespace
}  // namespace halation::test::optimized_chains
