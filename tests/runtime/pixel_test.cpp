// One suite for every host, with answers from arithmetic.
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

Shader with_sampler(const std::string& name, const std::string& color) {
  return {.main = fmt::format("FragColor = {};", color),
          .declarations = fmt::format("layout(binding = 5) uniform sampler2D {};", name)};
}

Shader coloring(const std::string& color, const std::string& members = "",
                const std::string& header = "") {
  return {.main = fmt::format("FragColor = {};", color), .members = members, .header = header};
}

TEST_CASE("The picture comes out upright, turned or flipped", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Image input = gradient({4, 4});
  CHECK(stage.render({{}, {}}, "", input) == input);
  CHECK(pixel(stage.render({{}, {}}, "", input, {.flip = true}), 1, 0) == pixel(input, 1, 3));
  // Counter-clockwise, the top right corner comes to the top left.
  CHECK(pixel(stage.render({{}}, "scale_type0 = source", input, {.rotation = 1}), 0, 0) ==
        pixel(input, 3, 0));
  CHECK(pixel(stage.render({{}}, "", input, {.rotation = 2}), 1, 0) == pixel(input, 2, 3));
}

TEST_CASE("Both blocks reach both stages", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Shader shader{
      .main =
          "FragColor = vec4(from_vertex, p.SourceSize.y, p.A + float(FrameCount), OutputSize.x * "
          "B) / 255.0;",
      .members = "float idle[3]; uint FrameCount; vec4 OutputSize; float B;",
      .declarations = "layout(location = 1) in float from_vertex;",
      .header =
          "#pragma parameter A \"\" 10 0 99\n#pragma parameter B \"\" 2 0 9\nlayout(push_constant) "
          "uniform P { float idle; float A; vec4 SourceSize; } p;",
      .vertex_declarations = "layout(location = 1) out float from_vertex;",
      .vertex_main = "from_vertex = p.SourceSize.x + B;"};
  stage.use({shader}, "B = 3");
  for (int frame = 0; frame < 7; ++frame) stage.draw(gradient({5, 6}));
  CHECK(pixel(stage.picture(), 2, 2) == Color{8, 6, 17, 12});
}

TEST_CASE("Each kind of size reaches a pass, and follows the input and the output", "[pixels]") {
  TestStage stage(EVERY_HOST);
  stage.write("lut.png", gradient({7, 9}));
  const Shader reader = coloring(
      "vec4(SourceSize.x + 10.0 * OriginalSize.y, 1.0 / FirstSize.w, LutSize.x * LutSize.y,"
      " OutputSize.x + 10.0 * FinalViewportSize.y) / 255.0",
      "vec4 SourceSize, OriginalSize, FirstSize, LutSize, OutputSize, FinalViewportSize;");
  stage.use({{}, {}, reader},
            "alias0 = First\nscale_type0 = source\nscale0 = 2\nscale_type1 = source\nscale1 = 3\n"
            "textures = Lut\nLut = lut.png");
  stage.draw(gradient({5, 6}));
  CHECK(pixel(stage.picture(), 0, 0) == Color{30 + 60, 12, 63, 4 + 40});
  stage.draw(gradient({2, 3}));
  CHECK(pixel(stage.picture(), 0, 0) == Color{12 + 30, 6, 63, 4 + 40});
  stage.set_output({8, 2});
  stage.draw(gradient({5, 6}));
  CHECK(pixel(stage.picture(), 0, 0) == Color{30 + 60, 12, 63, 8 + 20});
}

TEST_CASE("Parameters and sizes steer branches, loops and indices", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Shader shader{
      .main = R"(float sum = 0.0;
          for (int i = 0; i < int(TAPS); ++i) sum += texelFetch(Source, ivec2(i, 0), 0).r;
          const float table[3] = float[](11.0, 22.0, 33.0);
          float mode = MODE < 0.5 ? 5.0 : MODE < 1.5 ? SourceSize.y : texture(Original, uv).b * 255.0;
          FragColor = vec4(sum * 255.0, table[int(MODE)], mode, SourceSize.x > TAPS ? 1 : 2) / 255.0;)",
      .members = "float TAPS; float MODE; vec4 SourceSize;",
      .declarations = "layout(binding = 2) uniform sampler2D Original;",
      .header = "#pragma parameter TAPS \"\" 2 0 4\n#pragma parameter MODE \"\" 0 0 2"};
  const auto drawn = [&](const char* keys) {
    return pixel(stage.render({shader}, keys, gradient({4, 3}, 70)), 1, 1);
  };
  CHECK(drawn("") == Color{10 + 30, 11, 5, 1});
  CHECK(drawn("TAPS = 0\nMODE = 1") == Color{0, 22, 3, 1});
  CHECK(drawn("TAPS = 4\nMODE = 2") == Color{10 + 30 + 50 + 70, 33, 70, 2});
}

TEST_CASE("Filters and wrap modes sample as they should", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Image input = gradient({4, 4});
  const auto red_at = [&](const char* x, const char* keys) {
    return pixel(
        stage.render({coloring(fmt::format("texture(Source, vec2({}, 0.125))", x))}, keys, input),
        0, 0)[0];
  };
  CHECK(red_at("0.3125", "") == 30);
  CHECK(red_at("0.3125", "filter_linear0 = true") == 25);
  CHECK(red_at("1.375", "") == 0);
  CHECK(red_at("1.375", "wrap_mode0 = clamp_to_edge") == 70);
  CHECK(red_at("1.375", "wrap_mode0 = repeat") == 30);
  CHECK(red_at("1.375", "wrap_mode0 = mirrored_repeat") == 50);
  // A scaled last pass is drawn at its own size, and then stretched.
  CHECK(
      pixel(stage.render({coloring("vec4(uv, 0, 1)")}, "scale_type0 = absolute\nscale0 = 2", input),
            1, 2) == Color{64, 191, 0, 255});
}

TEST_CASE("Targets have their formats", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const auto through = [&](const std::string& header, const char* keys, const char* written,
                           const char* scale) {
    return pixel(stage.render({coloring(fmt::format("vec4({})", written), "", header),
                               coloring(fmt::format("texture(Source, uv) * {}", scale))},
                              keys, gradient({4, 4})),
                 0, 0);
  };
  CHECK(through("", "", "4.0", "0.2")[0] == 51);
  CHECK(through("", "scale_type0 = source\nfloat_framebuffer0 = true", "4.0", "0.2")[0] == 204);
  CHECK(through("", "", "0.001", "200.0")[0] == 0);
  // 0.001 is 3.3 of 255 in sRGB, and 3 is 0.00091, which drivers decode only roughly.
  CHECK(
      std::abs(through("", "scale_type0 = source\nsrgb_framebuffer0 = true", "0.001", "200.0")[0] -
               46) <= 2);
  CHECK(through("", "scale_type0 = source\nrgb10_framebuffer0 = true", "0.001", "200.0")[0] == 50);
  CHECK(through("#pragma format R32_SFLOAT", "", "100000.0", "0.000002") == Color{51, 0, 0, 0});

  const Shader writer{.main = "FragColor = uvec4(70000);",
                      .header = "#pragma format R32_UINT",
                      .output_type = "uvec4"};
  const Shader reader{
      .main = "FragColor = vec4(float(texelFetch(First, ivec2(0), 0).x - 69900u) / 255.0);",
      .declarations = "layout(binding = 2) uniform usampler2D First;"};
  CHECK(pixel(stage.render({writer, reader}, "alias0 = First\nfilter_linear1 = true",
                           gradient({4, 4})),
              0, 0)[0] == 100);
}

TEST_CASE("Mipmaps are built for passes and for textures", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Image input = gradient({4, 4}, 100);
  CHECK(is_near(pixel(stage.render({{}, coloring("textureLod(Source, uv, 9.0)")},
                                   "mipmap_input1 = true", input),
                      0, 0),
                {40, 40, 100, 255}));
  CHECK(stage.render({coloring("textureLod(Source, uv, 9.0)")}, "mipmap_input0 = true", input) ==
        input);
  stage.write("lut.png", gradient({2, 4}, 7));
  const Shader lookup = with_sampler("Lut", "textureLod(Lut, uv, 9.0)");
  CHECK(is_near(
      pixel(stage.render({lookup},
                         "textures = Lut\nLut = lut.png\nLut_mipmap = true\nLut_wrap_mode = repeat",
                         input),
            0, 0),
      {20, 40, 7, 255}));
  CHECK(pixel(stage.render({lookup}, "textures = Lut\nLut = lut.png\nLut_linear = false", input), 3,
              1) == Color{30, 30, 7, 255});
}

TEST_CASE("History equals the earlier input, in BGRA and across a change of size", "[pixels]") {
  TestStage stage(EVERY_HOST, true);
  stage.use({with_sampler("OriginalHistory2", "texture(OriginalHistory2, uv)")});
  const std::vector<Image> inputs{gradient({4, 4}, 1), gradient({4, 4}, 2), gradient({2, 2}, 3),
                                  gradient({2, 2}, 4), gradient({4, 4}, 5), gradient({4, 4}, 6)};
  for (std::size_t frame = 0; frame < inputs.size(); ++frame) {
    stage.draw(inputs[frame]);
    const std::uint32_t last = frame < 2 ? 0 : inputs[frame - 2].size.width - 1;
    CHECK(pixel(stage.picture(), 3, 0) ==
          (frame < 2 ? Color{} : pixel(inputs[frame - 2], last, 0)));
  }
  stage.draw(inputs[0], {.clear_history = true});
  CHECK(pixel(stage.picture(), 0, 0) == Color{});
}

TEST_CASE("The only pass reads its own feedback, with frames in flight", "[pixels]") {
  TestStage stage(EVERY_HOST);
  Shader shader = with_sampler("PassFeedback0",
                               "vec4(texture(PassFeedback0, uv).rg + vec2(FrameCount, "
                               "texture(Source, uv).b * 255.0) / 255.0, OutputSize.x / 255.0, 1)");
  shader.members = "uint FrameCount; vec4 OutputSize;";
  stage.use({shader});
  for (int frame = 1; frame <= 10; ++frame) stage.draw(gradient({2, 2}, 2 * frame));
  CHECK(pixel(stage.picture(), 3, 3) == Color{55, 110, 4, 255});
}

TEST_CASE("A viewport may be offset, hang over the edge, or be empty", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Image input = gradient({2, 2});
  stage.set_output({4, 4}, 9);
  CHECK(stage.render({{}}, "", input, {.viewport = Rect{1, 1, {0, 2}}}) ==
        solid_image({4, 4}, {9, 9, 9, 9}));
  stage.draw(input, {.viewport = Rect{2, 1, {2, 2}}});
  stage.draw(input, {.viewport = Rect{-1, 3, {2, 2}}});
  const Image picture = stage.picture();
  for (std::uint32_t y = 0; y < 4; ++y) {
    for (std::uint32_t x = 0; x < 4; ++x) {
      const Color expected = x >= 2 && (y == 1 || y == 2) ? pixel(input, x - 2, y - 1)
                             : x == 0 && y == 3           ? pixel(input, 1, 0)
                                                          : Color{9, 9, 9, 9};
      CHECK(pixel(picture, x, y) == expected);
    }
  }
}

TEST_CASE("A discarded pixel is zero, even in an image that is reused", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Image picture = stage.render(
      {{}, {}, {.main = "if (uv.x < 0.5) discard; FragColor = texture(Source, uv);"}, {}}, "",
      gradient({4, 4}));
  CHECK(pixel(picture, 0, 0) == Color{});
  CHECK(pixel(picture, 3, 0) == Color{70, 10, 0, 255});
}

TEST_CASE("A pixel that the last pass discards is zero inside the viewport alone", "[pixels]") {
  TestStage stage(EVERY_HOST);
  stage.set_output({4, 4}, 9);
  const Image picture =
      stage.render({{.main = "if (uv.y < 0.5) discard; FragColor = texture(Source, uv);"}}, "",
                   gradient({2, 2}), {.viewport = Rect{1, 2, {2, 2}}});
  CHECK(pixel(picture, 1, 1) == Color{9, 9, 9, 9});
  CHECK(pixel(picture, 1, 2) == Color{});
  CHECK(pixel(picture, 2, 3) == Color{30, 30, 0, 255});
}

TEST_CASE("Each level of a mipmap is upright, and averages the one before", "[pixels]") {
  TestStage stage(EVERY_HOST);
  stage.write("lut.png", gradient({8, 4}));
  const Shader both{
      .main = "FragColor = vec4(textureLod(Source, uv, 1.0).rg, textureLod(Lut, uv, 1.0).rg);",
      .declarations = "layout(binding = 2) uniform sampler2D Lut;"};
  stage.use(
      {{}, both},
      "mipmap_input1 = true\ntextures = Lut\nLut = lut.png\nLut_mipmap = true\nLut_linear = false");
  for (int frame = 0; frame < 2; ++frame) {
    stage.draw(gradient({4, 4}));
    CHECK(is_near(pixel(stage.picture(), 3, 0), {60, 20, 140, 20}));
    CHECK(is_near(pixel(stage.picture(), 0, 3), {20, 60, 20, 60}));
  }
}

TEST_CASE("Varyings meet by location, whatever their names and shapes", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Shader shader{
      .main =
          "FragColor = vec4(narrow.y + never_written.x, columns[1].x + list[1], block.b.y, "
          "flat_one) / 255.0;",
      .declarations =
          "layout(location = 1) in vec2 narrow; layout(location = 2) in vec2 columns[2]; "
          "layout(location = 4) in float list[2];\n"
          "layout(location = 6) in Block { float a; vec2 b; } block; layout(location = 8) flat in "
          "int flat_one; layout(location = 12) in vec4 never_written;",
      .vertex_declarations =
          "layout(location = 1) out vec4 wide; layout(location = 2) out mat2 matrix; "
          "layout(location = 4) out float values[2];\n"
          "layout(location = 6) out Other { float a; vec2 b; } other; layout(location = 8) out int "
          "one; layout(location = 10) out vec4 unread;",
      .vertex_main =
          "wide = vec4(1, 2, 3, 4); matrix = mat2(5, 6, 7, 8); values = float[](9, 10); other.b = "
          "vec2(11, 12); one = 13; unread = wide; if (uv.x < 0.5) return;"};
  CHECK(pixel(stage.render({shader}, "", gradient({1, 1})), 1, 1) == Color{2, 17, 12, 13});
}

TEST_CASE("Varyings fit 16 locations, however high or many the author's are", "[pixels]") {
  TestStage stage(EVERY_HOST);
  Shader shader{.main = "vec2 sum = vec2(0);"};
  for (int i = 0; i < 24; ++i) {
    shader.vertex_declarations += fmt::format("layout(location = {}) out vec2 v{};", 50 + 2 * i, i);
    shader.declarations += fmt::format("layout(location = {}) in vec2 v{};", 50 + 2 * i, i);
    shader.vertex_main += fmt::format("v{0} = vec2({0}, {1});", i, i % 2);
    shader.main += fmt::format("sum += v{} * {};", i, i % 3 == 0 ? 1 : 0.5);
  }
  shader.main += "FragColor = vec4(sum, v23) / 255.0;";
  CHECK(pixel(stage.render({shader}, "", gradient({1, 1})), 1, 1) == Color{180, 8, 23, 1});
}

TEST_CASE("gl_VertexIndex counts from 0 in every pass", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Shader shader{.main = "FragColor = vec4(high) + texture(Source, uv);",
                      .declarations = "layout(location = 1) in float high;",
                      .vertex_declarations = "layout(location = 1) out float high;",
                      .vertex_main = "high = gl_VertexIndex > 3 ? 1.0 : 0.0;"};
  CHECK(stage.render({shader, shader}, "", gradient({4, 4})) == gradient({4, 4}));
}

TEST_CASE("The host's matrix places the last pass", "[pixels]") {
  TestStage stage(EVERY_HOST);
  // It mirrors the unit square into the right half of the viewport.
  // Direct3D, Metal and WebGPU have the first row at the top of clip space.
  const bool is_gl = stage.gpu->is_gl() && stage.host() != Host::Wgpu;
  const float down = is_gl || stage.gpu->api() == headless::Api::Vulkan ? 1 : -1;
  const std::array<float, 16> mvp{-1, 0, 0, 0, 0, 2 * down, 0, 0, 0, 0, 1, 0, 1, -down, 0, 1};
  const Image input = gradient({2, 4});
  for (const char* keys : {"", "scale_type1 = source"}) {
    const Image picture = stage.render({{}, {}}, keys, input, {.mvp = mvp});
    CHECK(pixel(picture, 1, 1) == Color{});
    CHECK(pixel(picture, 2, 1) == pixel(input, 1, 1));
    CHECK(pixel(picture, 3, 2) == pixel(input, 0, 2));
  }
}

TEST_CASE("The whole output is cleared on request, even with nothing to draw", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const Image input = gradient({2, 2});
  stage.set_output({4, 4}, 9);
  const Image picture =
      stage.render({{}}, "", input, {.viewport = Rect{1, 1, {2, 2}}, .clear_output = true});
  CHECK(pixel(picture, 2, 1) == pixel(input, 1, 0));
  CHECK(pixel(picture, 3, 1) == Color{});
  stage.draw(input, {.viewport = Rect{}, .clear_output = true});
  CHECK(stage.picture() == solid_image({4, 4}, {}));
}

TEST_CASE("A 32-bit target that is only fetched keeps its precision", "[pixels]") {
  TestStage stage(EVERY_HOST);
  // The nearest 16-bit float to 4099 is 4100.
  const Shader reader{
      .main = "FragColor = (texelFetch(Source, ivec2(0), 0) - 4000.0) / 255.0 + tap(Original);",
      .declarations =
          "layout(binding = 2) uniform sampler2D Original; vec4 tap(sampler2D from) { return "
          "texture(from, uv); }"};
  const Image picture =
      stage.render({coloring("vec4(4099)", "", "#pragma format R32G32B32A32_SFLOAT"), reader},
                   "filter_linear1 = true", gradient({4, 4}));
  CHECK(pixel(picture, 0, 0)[0] == 99 + 10);
}

}  // namespace
}  // namespace halation::test
