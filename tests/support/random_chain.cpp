#include "tests/support/random_chain.hpp"

#include <tuple>

#include "tests/support/dice.hpp"

namespace halation::test {
namespace {

using fmt::format;

// Each expression stays between 0 and 1.
class PassWriter {
 public:
  PassWriter(Dice& dice, int pass, int passes) : dice_(dice), pass_(pass), passes_(passes) {}

  Shader write() {
    const std::string color = this->color(3);
    const std::string alpha =
        dice_.pick<std::string>({"1.0", "KNOB", "uv.x < 0.25 ? 0.2 : 0.6",
                                 "uv.x + uv.y < 0.77 ? 0.2 : uv.x", "texture(Source, uv).a"});
    const std::string discard =
        dice_.one_in(12) ? "if (texture(Original, uv).g > 0.7) discard;\n" : "";
    return {
        .main = format("\n{}{}FragColor = vec4({}, {});\n", discard, statements_, color, alpha),
        .members =
            "vec4 SourceSize; vec4 OriginalSize; vec4 OutputSize; uint FrameCount;"
            "float KNOB; float SWITCH;",
        .declarations =
            "layout(location = 1) in vec4 shifted;\n"
            "layout(binding = 2) uniform sampler2D Original;\n" +
            samplers_,
        .header = "#pragma parameter KNOB \"\" 0.4 0 1\n#pragma parameter SWITCH \"\" 1 0 1",
        .vertex_declarations = "layout(location = 1) out vec4 shifted;",
        .vertex_main = format("uv *= {}; shifted = uv.xyxy + SourceSize.zwzw * vec4(-1, 0, 0, 1);",
                              dice_.pick({"1.0", "1.0", "1.00001"}))};
  }

 private:
  // The order in which arguments are evaluated must not decide the program.
  template <class... Parts>
  static std::string joined(std::string_view pattern, const std::tuple<Parts...>& parts) {
    return std::apply([&](const auto&... each) { return format(fmt::runtime(pattern), each...); },
                      parts);
  }

  std::string offset() {
    return joined("{}, {}", std::tuple{dice_.below(5) - 2, dice_.below(3) - 1});
  }

  std::string other_texture() {
    std::string name = dice_.pick<std::string>(
        {"OriginalHistory1",
         format("PassFeedback{}", dice_.below(static_cast<std::size_t>(passes_))),
         pass_ > 0 ? "PassOutput0" : "OriginalHistory2"});
    if (!contains(samplers_, name))
      samplers_ += format("layout(binding = {}) uniform sampler2D {};\n", next_binding_++, name);
    return name;
  }

  std::string cell_tap(std::string_view texture) {
    return format("texture({0}, (floor(uv * {0}Size.xy) + 0.5 + vec2({1})) * {0}Size.zw)", texture,
                  offset());
  }

  std::string tap() {
    switch (dice_.below(11)) {
      case 0: return "texture(Source, uv)";
      case 1: return format("texture(Source, shifted.{})", dice_.pick({"xy", "zw"}));
      case 2: return format("textureOffset(Source, uv, ivec2({}))", offset());
      case 3: return format("textureLod(Source, uv + vec2({}) * SourceSize.zw, 0.0)", offset());
      case 4:
        return format(
            "texelFetch(Source, clamp(ivec2(uv * SourceSize.xy) + ivec2({}), ivec2(0),"
            " textureSize(Source, 0) - 1), 0)",
            offset());
      case 5:
        return "texture(Source, vec2(uv.x, (floor(uv.y * SourceSize.y) + 0.5) * SourceSize.w))";
      case 6: return format("texture({}, uv)", other_texture());
      case 7:
        return format("texture(Source, {})",
                      dice_.pick({"uv.yx", "1.0 - uv", "uv * 0.5", "vec2(0.1, 0.3)"}));
      case 8: return cell_tap("Original");
      default: return cell_tap("Source");
    }
  }

  std::string weight() {
    const char axis = dice_.pick({'x', 'y'});
    switch (dice_.below(9)) {
      case 0: return format("fract(uv.{0} * SourceSize.{0})", axis);
      case 1: return format("(0.5 + 0.5 * sin(uv.{0} * SourceSize.{0} * 6.2832))", axis);
      case 2:
        return format("exp2(-4.0 * pow(abs(fract(uv.{0} * SourceSize.{0}) - 0.5), 2.0))", axis);
      case 3: return format("(mod(floor(gl_FragCoord.{}), 3.0) / 2.0)", axis);
      case 4: return format("(mod(floor(uv.{0} * OutputSize.{0}), 2.0) * KNOB)", axis);
      case 5: return "pow(uv.x * uv.y * (1.001 - uv.x), 0.3 + KNOB)";
      case 6: return "(float(FrameCount % 3u) / 2.0)";
      case 7: return "min(1.0, 4.0 * fwidth(uv.x * uv.y))";
      default: return tap() + ".a";
    }
  }

  // Only the input's texels are exact enough to compare.
  std::string condition() {
    switch (dice_.below(5)) {
      case 0: return format("SWITCH {} 0.5", dice_.pick({'<', '>'}));
      case 1: return format("fract(uv.{0} * SourceSize.{0}) < 0.5", dice_.pick({'x', 'y'}));
      case 2: return "FrameCount % 2u == 0u";
      default:
        return joined("distance({}.rgb, {}.rgb) < 0.4567",
                      std::tuple{cell_tap("Original"), cell_tap("Original")});
    }
  }

  std::string variable(std::string_view statements) {
    const std::string name = format("c{}", variables_++);
    statements_ += format(fmt::runtime(statements), name);
    return name;
  }

  std::string color(int depth) {
    switch (depth == 0 ? dice_.below(2) : 2 + dice_.below(6)) {
      case 0: return tap() + dice_.pick({".rgb", ".rgb", ".gbr", ".rrr"});
      case 1: return format("(pow({}.rgb, vec3(2.0 + KNOB)) / 2.4)", tap());
      case 2: return joined("({} * {})", std::tuple{color(depth - 1), weight()});
      case 3:
        return variable(joined("vec3 {{0}}; if ({}) {{0}} = {}; else {{0}} = {};\n",
                               std::tuple{condition(), color(depth - 1), color(depth - 1)}));
      case 4:
        return variable(
            joined("vec3 {{0}} = vec3(0); for (float i = -1.0; i <= 1.0; ++i) {{0}} += "
                   "exp(texture(Source, "
                   "(floor(uv * SourceSize.xy) + vec2(0.5 + i, 0.5)) * SourceSize.zw).rgb - 1.0) * "
                   "{} / 3.0;\n",
                   std::tuple{weight()}));
      default:
        return joined("mix({}, {}, 0.5 * {})",
                      std::tuple{color(depth - 1), color(depth - 1), weight()});
    }
  }

  Dice& dice_;
  int pass_;
  int passes_;
  int variables_ = 0;
  int next_binding_ = 3;
  std::string statements_;
  std::string samplers_;
};

std::string random_keys(Dice& dice, int pass) {
  std::string keys = dice.pick({"", "", "scale_type{0} = source\n", "scale_type{0} = viewport\n",
                                "scale_type{0} = source\nscale{0} = 2\n",
                                "scale_type_x{0} = viewport\nscale_type_y{0} = source\n"});
  if (!keys.empty() && dice.one_in(3)) keys += "float_framebuffer{0} = true\n";
  keys += dice.pick({"filter_linear{0} = true\n", "filter_linear{0} = false\n"});
  keys += dice.pick({"", "wrap_mode{0} = clamp_to_edge\n", "wrap_mode{0} = repeat\n"});
  if (dice.one_in(6)) keys += "mipmap_input{0} = true\n";
  return format(fmt::runtime(keys), pass);
}

}  // namespace

RandomChain random_chain(std::uint32_t seed) {
  Dice dice(seed);
  // Some of these put a pixel's centre exactly on the edge of a texel.
  RandomChain chain{.input = dice.pick<Size>({{8, 6}, {16, 8}, {10, 12}}),
                    .output = dice.pick<Size>({{32, 24}, {48, 48}, {37, 29}, {20, 18}, {8, 6}})};
  const int passes = 1 + dice.below(3);
  for (int pass = 0; pass < passes; ++pass) {
    chain.passes.push_back(PassWriter(dice, pass, passes).write());
    chain.keys += random_keys(dice, pass);
  }
  return chain;
}

Image random_picture(Size size, std::uint32_t seed) {
  Dice dice(seed);
  Image image{size};
  std::array<std::uint8_t, 4> color{0, 0, 0, 255};
  for (std::uint32_t i = 0; i < size.width * size.height; ++i) {
    if (!dice.one_in(3)) {
      for (std::size_t channel = 0; channel < 3; ++channel)
        color.at(channel) = static_cast<std::uint8_t>(dice.below(256));
    }
    image.pixels.insert(image.pixels.end(), color.begin(), color.end());
  }
  return image;
}

}  // namespace halation::test
