// A player that bakes does only what its first picture needs, and the rest when that is needed.
#include "core/text.hpp"
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

constexpr Color kFirst{10, 20, 30, 255};
constexpr Color kSecond{40, 50, 60, 255};

std::string write_two_textures(const Sandbox& box) {
  box.write("first.png", solid_image({2, 2}, {10, 20, 30, 255}));
  box.write("second.png", solid_image({64, 64}, {40, 50, 60, 255}));
  return box.write_preset({{.main = "if (PICK > 0.5) FragColor = texture(Second, vec2(0.5)); "
                                    "else FragColor = texture(First, SourceSize.zw);",
                            .members = "float PICK; vec4 SourceSize;",
                            .declarations = "layout(binding = 3) uniform sampler2D First;\n"
                                            "layout(binding = 4) uniform sampler2D Second;",
                            .header = "#pragma parameter PICK \"Pick\" 0 0 1 1"}},
                          "textures = First;Second\nFirst = first.png\nSecond = second.png");
}

TEST_CASE("A first plan has neither unbaked code nor the pixels of an unread texture", "[player]") {
  const Sandbox box;
  const std::string path = write_two_textures(box);
  const AnyTarget target = GENERATE(AnyTarget(Spirv{}), AnyTarget(Glsl{330}), AnyTarget(Hlsl{50}));
  for (const unsigned shaders_to_parse : {1U, 0U}) {
    const Context context = box.cached_context();
    Player player(context);
    must(player.attach(DeviceTraits{}, target));
    player.load(path);
    must(player.wait());
    const FramePlan* plan = must(player.plan({{2, 2}, {4, 4}}));
    CHECK(plan->textures[0]->pixels.size() == 2 * 2 * 4);
    CHECK(plan->textures[1]->pixels.empty());
    CHECK(context.statistics().shaders_parsed == shaders_to_parse);
    CHECK((context.statistics().cache_misses == 0) == (shaders_to_parse == 0));
  }
  // An outline is never taken for a program.
  const Context context = box.cached_context();
  CHECK_FALSE(must(context.load(path, target)).passes[0].program->fragment.code.empty());
  CHECK(context.statistics().shaders_compiled == 1);
}

TEST_CASE("A slider gets the code and the texture that were left out", "[player][backends]") {
  PlayerStage stage(ANY_BACKEND(Host::Vulkan, Host::Gl, Host::Gles));
  const std::string path = write_two_textures(stage);
  stage.player.load(path);
  must(stage.player.wait());
  CHECK(stage.color() == kFirst);
  // The files were read with the preset.
  stage.run("rm second.png");
  stage.player.set_menu_open(GENERATE(false, true));
  must(stage.player.wait());
  must(stage.player.set_parameter("PICK", 1));
  CHECK(stage.color() == kSecond);
  must(stage.player.set_parameter("PICK", 0));
  CHECK(stage.color() == kFirst);
}

TEST_CASE("A damaged texture is reported by the first frame that reads it", "[player]") {
  PlayerStage stage(Host::Gl, {.no_reload = true});
  const std::string path = write_two_textures(stage);
  stage.run("truncate -s -30 second.png");
  stage.player.load(path);
  must(stage.player.wait());
  CHECK(stage.color() == kFirst);
  must(stage.player.set_parameter("PICK", 1));
  CHECK(stage.color() == kPlainColor);
  CHECK(
      contains(stage.player.status().error.value().message, "the texture 'Second' does not load"));
  must(stage.player.set_parameter("PICK", 0));
  CHECK(stage.color() == kFirst);
}

TEST_CASE("A damaged texture that nothing reads does not stop the baking", "[player]") {
  const Sandbox box;
  const std::string path = write_two_textures(box);
  box.run("truncate -s -30 second.png");
  const Context context = box.cached_context();
  Player player(context);
  must(player.attach(DeviceTraits{}, Spirv{}));
  player.load(path);
  player.set_menu_open(true);
  must(player.wait());
  const auto program_after = [&](int frames) {
    for (; frames > 0; --frames) {
      must(player.plan({.input_size = {2, 2}, .output_size = {4, 4}, .frame_time_delta = 100'000}));
      must(player.wait());
    }
    return must(player.plan({{2, 2}, {4, 4}}))->programs[0].program;
  };
  const auto without_sizes = program_after(2);
  CHECK(program_after(20) != without_sizes);
}

}  // namespace
}  // namespace halation::test
