// The option --optimize, in each command that has it.
#include <nlohmann/json.hpp>

#include "tests/cli/rendering.hpp"
#include "tests/support/optimizing.hpp"
#include "tests/support/player_stage.hpp"
#include "tests/support/spirv_tools.hpp"

namespace halation::test::optimize_option {
namespace {

using nlohmann::json;

constexpr std::string_view kSizes = " --optimize --input-size 64x48 --size 640x480";

// The red is that of the input plus STEP. Half of the work depends on the texel, and half on the
// row.
const Shader kSlow{.main = R"(vec4 color = vec4(texture(Source, uv).rgb, uv.y + 1.0);
               for (int i = 0; i < 8; ++i) color = pow(pow(color, vec4(1.25)), vec4(0.8));
               FragColor = vec4(color.r + STEP / 255.0, color.g * color.a, color.b, 1);)",
                   .members = "float STEP;",
                   .header = "#pragma parameter STEP \"\" 7 0 100"};

struct WithSlowPreset : Rendering {
  WithSlowPreset() { write_preset({kSlow}); }

  std::string optimized(const std::string& command) const {
    return output_of(command + std::string(kSizes));
  }
};

// Returns the count of draws in a player's first frame of the shipped sizes.
std::size_t draws_in_first_frame(Player& player, const std::string& path,
                                 Size output = {640, 480}) {
  player.load(path);
  must(player.wait());
  const FramePlan* plan = must(player.plan({.input_size = {64, 48}, .output_size = output}));
  return static_cast<std::size_t>(std::ranges::count(plan->steps, Step::Kind::Draw, &Step::kind));
}

TEST_CASE("render --optimize draws the plain picture from its first frame", "[cli][backends]") {
  const WithSlowPreset box;
  const std::string backend = GENERATE(from_range(command_backends()));
  box.rendered(
      "--optimize --set STEP=20 --input in.png --output out.png --size 640x480 --backend " +
      backend);
  CHECK(box.red_of("out.png") == 120);
}

TEST_CASE("compile --optimize writes each draw, with its size, its passes and its rate", "[cli]") {
  const WithSlowPreset box;
  const std::string target = GENERATE("spirv", "glsl:300es", "hlsl", "msl");
  box.optimized("halation compile p.slangp --out out --target " + target);
  const json passes = json::parse(box.read("out/reflection.json"))["passes"];
  std::vector<std::tuple<int, int, bool>> draws;
  for (const json& pass : passes) {
    draws.emplace_back(pass["size"]["width"], pass["size"]["height"], pass["redrawn"]);
    CHECK(pass["source_passes"] == json{0});
  }
  CHECK(draws == decltype(draws){{1, 480, false}, {64, 48, true}, {640, 480, true}});
  CHECK(box.files("out").size() == 2 * 3 + 1);
  if (target == "spirv") CHECK(validation_errors(box.read("out/pass2.frag.spv")) == "");
}

TEST_CASE("inspect --optimize says what moved where, in text, JSON and a graph", "[cli]") {
  const WithSlowPreset box;
  const std::string text = box.optimized("halation inspect p.slangp");
  CHECK(contains(text, "a table with an entry for each row"));
  const json draws =
      json::parse(box.optimized("halation inspect p.slangp --json"))["optimized"]["draws"];
  REQUIRE(draws.size() == 3);
  CHECK(draws[2]["cost"] < draws[2]["baked_cost"]);
  CHECK(contains(box.optimized("halation inspect p.slangp --dot"), "draw1 -> draw2"));
}

TEST_CASE("--optimize needs both sizes, and sources", "[cli]") {
  const WithSlowPreset box;
  CHECK(box.run("halation pack p.slangp --target spirv --out p.halpack --optimize").status == 2);
  CHECK(box.run("halation precompile p.slangp --target spirv --optimize --size 8x8").status == 2);
  box.output_of("halation pack p.slangp --target spirv --out p.halpack");
  const CommandResult result =
      box.run("halation compile p.halpack --target spirv --out out" + std::string(kSizes));
  CHECK(result.status == 1);
  CHECK(contains(result.err, "cannot be optimised"));
}

TEST_CASE("A player begins optimised from a pruned cache, and compiles nothing", "[cli]") {
  const WithSlowPreset box;
  box.optimized("halation precompile p.slangp --target spirv --strict --cache-dir cache");
  const auto entries = box.files("cache");
  box.optimized("halation cache prune p.slangp --target spirv --cache-dir cache");
  CHECK(box.files("cache") == entries);
  const Context context = box.cached_context();
  Player player(context);
  must(player.attach(DeviceTraits{.runs_any_program = true}, Spirv{}));
  CHECK(draws_in_first_frame(player, box.path("p.slangp")) == 3);
  CHECK(context.statistics().shaders_compiled == 0);
}

TEST_CASE("An optimised pack keeps its plain programs for other sizes and values", "[cli]") {
  const WithSlowPreset box;
  box.optimized("halation pack p.slangp --target spirv,glsl:330,glsl:300es --out p.halpack");
  box.output_of("rm 0.slang p.slangp");
  for (const char* backend : {"vulkan", "gl", "gles"}) {
    box.output_of(fmt::format(
        "halation render p.halpack --input in.png --output out.png --backend {}", backend));
    CHECK(box.red_of("out.png") == 107);
  }
  Player player(uncached_context());
  must(player.attach(DeviceTraits{.runs_any_program = true}, Spirv{}));
  CHECK(draws_in_first_frame(player, box.path("p.halpack")) == 3);
  CHECK(draws_in_first_frame(player, box.path("p.halpack"), {320, 240}) == 1);
}

}  // namespace
}  // namespace halation::test::optimize_option
