// What reaches the host's output: its alpha, and its colour space.
#include <algorithm>

#include "tests/support/player_stage.hpp"

namespace halation::test {
namespace {

constexpr Color kOpaqueBlack{0, 0, 0, 255};
constexpr std::string_view kHdr10Format = "#pragma format A2B10G10R10_UNORM_PACK32\n";
constexpr std::string_view kScRgbFormat = "#pragma format R16G16B16A16_SFLOAT\n";

// It discards its left half, and gives the right half an alpha of 51.
const Shader kSeeThrough{.main = "if (uv.x < 0.5) discard; FragColor = vec4(1, 0.4, 0, 0.2);"};

TEST_CASE("The viewport is opaque by default, and other pixels are left alone", "[pixels]") {
  TestStage stage(EVERY_HOST);
  stage.chain_options = {};
  for (const char* keys : {"", "scale_type0 = absolute\nscale0 = 2"}) {
    stage.set_output({4, 4}, 9);
    const Image picture =
        stage.render({kSeeThrough}, keys, gradient({2, 2}), {.viewport = Rect{1, 1, {2, 2}}});
    CHECK(pixel(picture, 0, 1) == Color{9, 9, 9, 9});
    CHECK(pixel(picture, 1, 1) == kOpaqueBlack);
    CHECK(pixel(picture, 2, 1) == Color{255, 102, 0, 255});
  }
  // Only the output is opaque. A pass may keep data in the alpha of its own image.
  const Shader reader{.main = "FragColor = vec4(texture(Source, uv).aaa, 0);"};
  CHECK(pixel(stage.render({kSeeThrough, reader}, "", gradient({4, 4})), 3, 0) ==
        Color{51, 51, 51, 255});
}

TEST_CASE("Each choice of the output's alpha governs drawn and cleared pixels", "[pixels]") {
  TestStage stage(EVERY_HOST);
  for (const auto& [choice, drawn, cleared] : {std::tuple{OutputAlpha::Opaque, 255, 255},
                                               {OutputAlpha::Shader, 51, 0},
                                               {OutputAlpha::ShaderOnBlack, 51, 255}}) {
    stage.chain_options.output_alpha = choice;
    const Image picture = stage.render({kSeeThrough}, "", gradient({2, 2}),
                                       {.viewport = Rect{1, 1, {2, 2}}, .clear_output = true});
    CHECK(pixel(picture, 0, 0) == Color{0, 0, 0, cleared});
    CHECK(pixel(picture, 1, 1) == Color{0, 0, 0, cleared});
    CHECK(pixel(picture, 2, 1) == Color{255, 102, 0, drawn});
    stage.draw(gradient({2, 2}), {.viewport = Rect{}, .clear_output = true});
    CHECK(pixel(stage.picture(), 2, 1) == Color{0, 0, 0, cleared});
  }
}

TEST_CASE("A player's plain picture is opaque, and is converted for HDR", "[player][backends]") {
  PlayerStage stage(ANY_BACKEND(Host::Vulkan, Host::Gl));
  must(stage.gpu->set_input(solid_image({2, 2}, {255, 255, 255, 0})));
  CHECK(stage.color() == Color{255, 255, 255, 255});
  stage.frame.color_space = ColorSpace::Hdr10;
  CHECK(is_near(stage.color(), {148, 148, 148, 255}));
}

// Host::Hlsl renumbers its programs' bindings, which a chain's own converter would not match.
std::vector<Host> converting_hosts() {
  std::vector<Host> all = hosts();
  std::erase(all, Host::Hlsl);
  return all;
}

Color grey(int level) { return {level, level, level, 255}; }

// By BT.2100, PQ encodes 40 nits as 0.4193, 100 as 0.5081, 200 as 0.5791 and 1,000 as 0.7518. In
// scRGB, 1 is 80 nits. sRGB's 188 is half of white's light.
TEST_CASE("An SDR picture is converted for an HDR output, at any frame", "[pixels]") {
  TestStage stage(GENERATE(from_range(converting_hosts())));
  stage.use({{}});
  const auto shown = [&](std::array<std::uint8_t, 4> input, const Frame& frame) {
    stage.draw(solid_image({2, 2}, input), frame);
    return pixel(stage.picture(), 1, 1);
  };
  constexpr std::array<std::uint8_t, 4> kWhite{255, 255, 255, 255};
  constexpr std::array<std::uint8_t, 4> kHalf{188, 188, 188, 255};
  CHECK(shown(kHalf, {}) == grey(188));
  CHECK(is_near(shown(kWhite, {.color_space = ColorSpace::Hdr10}), grey(148)));
  CHECK(is_near(shown(kHalf, {.color_space = ColorSpace::PqScRgb}), grey(130)));
  CHECK(is_near(shown(kWhite, {.color_space = ColorSpace::Hdr10, .brightness_nits = 1000}),
                grey(192)));
  CHECK(is_near(shown(kHalf, {.color_space = ColorSpace::ScRgb, .brightness_nits = 40}), grey(64)));
  // BT.709's red is 62.7%, 6.9% and 1.6% of BT.2020's primaries: 125.5, 13.8 and 3.3 nits.
  CHECK(is_near(shown({255, 0, 0, 255}, {.color_space = ColorSpace::Hdr10}), {135, 83, 56, 255}));
  CHECK(shown(kHalf, {.color_space = ColorSpace::Hdr10, .source_hdr = true}) == grey(188));
  CHECK(shown(kHalf, {}) == grey(188));
}

TEST_CASE("Conversion leaves history alone, and keeps the picture's place", "[pixels]") {
  TestStage stage(GENERATE(from_range(converting_hosts())));
  stage.use({{.main = "FragColor = texture(OriginalHistory1, uv);",
              .declarations = "layout(binding = 2) uniform sampler2D OriginalHistory1;"}});
  Image input = solid_image({2, 2}, {0, 0, 0, 255});
  std::fill_n(input.pixels.begin() + 4, 3, 255);
  for (int i = 0; i < 2; ++i) stage.draw(input, {.rotation = 1, .color_space = ColorSpace::Hdr10});
  CHECK(is_near(pixel(stage.picture(), 0, 0), grey(148)));
  CHECK(pixel(stage.picture(), 3, 0) == kOpaqueBlack);
}

Color drawn_for(TestStage& stage, ColorSpace space, const Shader& shader) {
  return pixel(stage.render({shader}, "", gradient({2, 2}), {.color_space = space}), 1, 1);
}

Shader writing(std::string_view level, std::string_view header, std::string_view members = {}) {
  return {.main = fmt::format("FragColor = vec4(vec3({}), 1);", level),
          .members = std::string(members),
          .header = std::string(header)};
}

TEST_CASE("An HDR picture is converted for SDR, and for the other encoding", "[pixels]") {
  TestStage stage(GENERATE(from_range(converting_hosts())));
  CHECK(is_near(drawn_for(stage, ColorSpace::Sdr, writing("0.5081", kHdr10Format)), grey(188)));
  CHECK(is_near(drawn_for(stage, ColorSpace::ScRgb, writing("0.4193", kHdr10Format)), grey(128)));
  CHECK(is_near(drawn_for(stage, ColorSpace::Hdr10, writing("0.4", kHdr10Format)), grey(102)));
  CHECK(is_near(drawn_for(stage, ColorSpace::Sdr, writing("1.25", kScRgbFormat)), grey(188)));
  CHECK(is_near(drawn_for(stage, ColorSpace::Hdr10, writing("12.5", kScRgbFormat)), grey(192)));
  stage.chain_options.no_color_conversion = true;
  CHECK(drawn_for(stage, ColorSpace::Sdr, writing("0.4", kHdr10Format)) == grey(102));
  CHECK(drawn_for(stage, ColorSpace::Hdr10, writing("0.4", "")) == grey(102));
}

TEST_CASE("A preset that adapts to the output is not converted again", "[pixels]") {
  TestStage stage(GENERATE(from_range(converting_hosts())));
  const Shader told = writing("0.2 + 0.2 * float(HDRMode)", kScRgbFormat, "uint HDRMode;");
  CHECK(drawn_for(stage, ColorSpace::Sdr, told) == grey(51));
  CHECK(drawn_for(stage, ColorSpace::Hdr10, told) == grey(102));
  // This one learns only that the output is HDR, and then writes HDR10.
  const Shader either = writing("mix(0.2, 0.4193, EnableHDR)", kHdr10Format, "float EnableHDR;");
  CHECK(drawn_for(stage, ColorSpace::Sdr, either) == grey(51));
  CHECK(is_near(drawn_for(stage, ColorSpace::ScRgb, either), grey(128)));
  const std::string with_switch =
      fmt::format("{}#pragma parameter OUT \"Screen (SDR, HDR)\" 0 0 1 1", kHdr10Format);
  CHECK(drawn_for(stage, ColorSpace::Sdr, writing("0.2 + OUT", with_switch, "float OUT;")) ==
        grey(51));
}

TEST_CASE("An HDR preset without its last pass is an SDR picture", "[runtime]") {
  const Sandbox box;
  Chain chain = must(Chain::create(
      uncached_context(), share(must(box.load({{}, writing("1", kHdr10Format)}))), DeviceTraits{}));
  const auto draws = [&](ColorSpace space) {
    const Frame frame{.input_size = {2, 2}, .output_size = {4, 4}, .color_space = space};
    return std::ranges::count(must(chain.plan(frame))->steps, Step::Kind::Draw, &Step::kind);
  };
  CHECK(draws(ColorSpace::Hdr10) == 2);
  CHECK(draws(ColorSpace::Sdr) == 3);
  chain.set_active_passes(1);
  CHECK(draws(ColorSpace::Hdr10) == 2);
  CHECK(draws(ColorSpace::Sdr) == 1);
}

}  // namespace
}  // namespace halation::test
