// Players, menus and lists through the C ABI.
#include "tests/capi/handle.hpp"
#include "tests/support/plan_host.hpp"
#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

struct CPlayer {
  CPlayer() {
    halation_context_options options{};
    options.size = sizeof options;
    options.no_cache = true;
    must_succeed(halation_context_create(&options, context.out()));
    must_succeed(halation_player_create(context.pointer, nullptr, player.out()));
  }

  void show(const std::string& path) const {
    must_succeed(halation_player_load(player.pointer, path.c_str(), nullptr));
    must_succeed(halation_player_wait(player.pointer));
  }

  Handle<halation_context, halation_context_free> context;
  Handle<halation_player, halation_player_free> player;
};

TEST_CASE("A host that runs a player's plans gets each preset's own textures", "[capi]") {
  TestStage stage(Host::Gl);
  const CPlayer c;
  PlanHost host(stage.gpu->handles().gl, c.player.pointer);
  must(stage.gpu->set_input(solid_image({2, 2}, {1, 2, 3, 255})));
  const auto color = [&] {
    must(stage.gpu->submit([&](const headless::Targets& targets) {
      host.draw({.input_size = {2, 2}, .output_size = {4, 4}}, targets.gl);
      return Result<>();
    }));
    return pixel(stage.picture(), 0, 0);
  };
  CHECK(color() == kPlainColor);
  const Shader lookup{.main = "FragColor = texture(Lut, vec2(0.5));",
                      .declarations = "layout(binding = 2) uniform sampler2D Lut;"};
  for (const std::uint8_t red : {50, 60}) {
    stage.write("lut.png", solid_image({1, 1}, {red, 0, 0, 255}));
    c.show(stage.write_preset({lookup}, "textures = Lut\nLut = lut.png"));
    CHECK(color() == Color{red, 0, 0, 255});
  }
  must_succeed(halation_player_unload(c.player.pointer));
  CHECK(color() == kPlainColor);
}

TEST_CASE("A player's menu, status, error and text come through C", "[capi]") {
  const Sandbox box;
  const CPlayer c;
  halation_player* player = c.player.pointer;
  CHECK(code_of(halation_player_update(player)) == "bad-argument");
  CHECK(code_of(halation_player_attach_custom(player, nullptr, "glsl:1")) == "bad-target");
  must_succeed(halation_player_attach_custom(player, nullptr, "spirv"));
  Shader shader = tinted(1);
  shader.header = "#pragma parameter TITLE \"[ Tint ]\" 0 0 0 1\n" + shader.header;
  const std::string path = box.write_preset({shader});
  c.show(path);
  must_succeed(halation_player_set_parameter(player, "RED", 5));

  Handle<halation_menu, halation_menu_free> menu;
  must_succeed(halation_player_menu(player, menu.out()));
  REQUIRE(halation_menu_count(menu.pointer) == 2);
  CHECK(halation_menu_at(menu.pointer, 0)->group == nullptr);
  CHECK(halation_menu_at(menu.pointer, 2) == nullptr);
  const halation_menu_entry& red = *halation_menu_at(menu.pointer, 1);
  CHECK(fmt::format("{} {} {} {} {} {} {} {} {} {}", red.name, red.label, red.group, red.kind,
                    red.value, red.reset_value, red.maximum, red.step, red.is_used,
                    red.is_changed) == "RED Red TITLE 2 5 10 255 1 true true");

  Handle<halation_text, halation_text_free> text;
  must_succeed(halation_player_save_text(player, path.c_str(), HALATION_SAVE_FULL, text.out()));
  CHECK(contains({text.pointer->data, text.pointer->size}, "RED = \"5.000000\""));
  Handle<halation_preset, halation_preset_free> preset;
  must_succeed(halation_player_preset(player, preset.out()));
  CHECK(halation_preset_path(preset.pointer) == path);

  must_succeed(halation_player_load(player, box.path("none.slangp").c_str(), nullptr));
  halation_player_state state{.size = sizeof state};
  must_succeed(halation_player_status(player, &state));
  CHECK(state.is_loading);
  CHECK(code_of(halation_player_wait(player)) == "file-not-found");
  CHECK(code_of(halation_player_error(player)) == "file-not-found");
  must_succeed(halation_player_load_preset(player, preset.pointer));
  must_succeed(halation_player_wait(player));
  float value = 0;
  must_succeed(halation_player_parameter(player, "RED", &value));
  CHECK(value == 5);

  Handle<halation_preset_list, halation_preset_list_free> list;
  must_succeed(halation_list_presets(c.context.pointer, box.path().c_str(), nullptr, list.out()));
  REQUIRE(halation_preset_list_count(list.pointer) == 1);
  CHECK(halation_preset_list_at(list.pointer, 0)->pass_count == 1);
}

}  // namespace
}  // namespace halation::test
