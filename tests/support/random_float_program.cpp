// Values come in two classes. An exact one is a small multiple of a power of two, which no order of
// evaluation rounds. Only exact values reach an operation whose result can jump.
#include "tests/support/random_float_program.hpp"

#include <fmt/args.h>

#include "tests/support/dice.hpp"

namespace halation::test {
namespace {

constexpr int kParameters = 6;

class Writer {
 public:
  explicit Writer(std::uint32_t seed) : dice_(seed) {}

  Shader write() {
    Shader shader{.members = "vec4 OutputSize; vec4 SourceSize; float STEPS;",
                  .declarations = "layout(location = 1) in float passed;\nfloat global;\n",
                  .vertex_declarations = "layout(location = 1) out float passed;"};
    shader.header = fmt::format("#pragma parameter STEPS \"\" {} 1 30\n", 1 + dice_.below(30));
    for (int i = 0; i < kParameters; ++i) {
      shader.members += fmt::format(" float P{};", i);
      shader.header += fmt::format("#pragma parameter P{} \"\" {} -2 4\n", i,
                                   dice_.pick({0.0, 0.0, 0.0, 1.0, 1.0, -2.0, 4.0, 2.0, 0.5}));
    }
    shader.vertex_main = "passed = P0;";
    shader.main =
        "float x = gl_FragCoord.x * 0.5 - 0.75, y = gl_FragCoord.y - 1.5; global = P1;\n"
        "float texel = floor(texture(Source, uv).r * 4.0) - 1.0;\n";
    const std::string red = blend(2);
    const std::string green = blend(2);
    const std::string blue = blend(1);
    shader.declarations += functions_;
    shader.main += fmt::format("{}FragColor = vec4(vec3({}, {}, {}) * 0.0625 + 0.5, 1.0);",
                               statements_, red, green, blue);
    return shader;
  }

 private:
  // A value is taken once for each expression, or a driver would fold `x - x` even unbaked.
  std::string take(std::vector<std::string>& unused) {
    std::swap(unused[static_cast<std::size_t>(dice_.below(unused.size()))], unused.back());
    std::string taken = std::move(unused.back());
    unused.pop_back();
    return taken;
  }

  void refill() {
    constants_ = {"passed", "global", "P2", "P3", "P4", "P5", "(OutputSize.x - SourceSize.y)"};
    inputs_ = {"x", "y", "texel"};
  }

  // Fills in a pattern. A field's name says what it holds, and a name that repeats holds the same.
  std::string fill(std::string_view pattern, int depth = 0) {
    fmt::dynamic_format_arg_store<fmt::format_context> fields;
    const auto add = [&](const char* name, const auto& make) {
      if (contains(pattern, fmt::format("{{{}}}", name))) fields.push_back(fmt::arg(name, make()));
    };
    for (const char* name : {"blend", "blend2"}) add(name, [&] { return blend(depth - 1); });
    if (depth > 0) refill();
    for (const char* name : {"exact", "exact2"}) add(name, [&] { return exact(); });
    for (const char* name : {"constant", "constant2"}) add(name, [&] { return take(constants_); });
    add("input", [&] { return take(inputs_); });
    add("new", [&] { return fmt::format("v{}", names_++); });
    return fmt::vformat(pattern, fields);
  }

  // Adds statements that set a new variable, or a new function, and returns its name.
  std::string define(std::string& code, std::string_view pattern) {
    const std::string text = fill(pattern);
    code += text + "\n";
    return fmt::format("v{}", names_ - 1);
  }

  std::string exact() {
    if (dice_.one_in(4)) {
      return define(
          statements_,
          dice_.pick(
              {"float {new}; if ({constant} > 0.5) {new} = {input};",
               "float {new}; for (int i = 0; i < int({constant}); ++i) {new} += {input};",
               "float {new} = 2.0; if ({constant} < 0.25) {new} = 0.0;",
               "float {new}s[2] = float[](0.0, 3.0); float {new} = {new}s[int({constant}) & 1];"}));
    }
    return fill(dice_.pick({"{constant}", "{constant}", "{constant}", "{input}",
                            "({input} * {constant})", "({input} + {constant})",
                            "({constant} - {constant2})", "({constant} > 0.5 ? 1.0 : 0.0)",
                            "max({constant}, {constant2})", "mix({input}, 1.0, {constant})"}));
  }

  std::string risky() {
    refill();
    if (dice_.one_in(6)) {
      return define(
          statements_,
          dice_.pick(
              {"float {new}; for (float t = 0.0; t < 1.0; t += 1.0 / STEPS) {new} += 0.25;",
               "float {new}; for (float t = 1.0; t > 0.0; t -= 1.0 / STEPS) {new} += 0.25;",
               "float {new}; for (float t = 0.0; t <= STEPS * 0.1; t += 0.1) {new} += 0.25;",
               "float {new}, {new}t; do {{ {new} += 0.25; }} while (({new}t += 0.7 / STEPS) < "
               "0.7);",
               "float {new}; for (float t = -{constant}; t <= 2.0; t += 0.5) {new} += t * {input};",
               "float {new}; for (int i = 0; i < 4; ++i) {new} += {input} / (float(i) - "
               "{constant});"}));
    }
    if (dice_.one_in(8)) {
      const std::string function =
          define(functions_, dice_.pick({"float {new}(float a, float b) {{ return a / b; }}",
                                         "float {new}(float a, float b) {{ return pow(a, b); }}"}));
      return fill(function + "({input}, {constant})") +
             fill(" + " + function + "({input}, {constant})");
    }
    return fill(dice_.pick({"{exact} / {exact2}", "{input} / {constant}", "pow({exact}, {exact2})",
                            "pow({input}, {constant})", "sqrt({exact})", "log2({exact})",
                            "inversesqrt({exact})", "smoothstep({exact}, {exact2}, {input})",
                            "smoothstep(0.0, {constant}, {input})",
                            "smoothstep({input} - {constant}, {input} + {constant}, 0.25)",
                            "normalize(vec2({exact}, {exact2})).x", "asin({exact})",
                            "atan({exact}, {exact2})", "mod({input}, {constant})"}));
  }

  std::string blend(int depth) {
    if (depth == 0) return "(" + risky() + ")";
    return fill(
        dice_.pick({"({blend} * {exact})", "({blend} + {blend2})",
                    "mix({blend}, {blend2}, {constant})", "mix({input}, {blend}, {constant})",
                    "mix({constant}, {constant2}, {blend})", "clamp({blend}, -4.0, 4.0)",
                    "max({blend}, {constant})", "min({constant}, {blend})",
                    "dot(vec2({blend}, {input}), vec2({constant}, {constant2}))",
                    "(mat2({constant}, 1.0, {constant2}, 1.0) * vec2({blend}, {input})).x"}),
        depth);
  }

  Dice dice_;
  std::vector<std::string> constants_;
  std::vector<std::string> inputs_;
  std::string statements_;
  std::string functions_;
  int names_ = 0;
};

}  // namespace

Shader random_float_program(std::uint32_t seed) { return Writer(seed).write(); }

}  // namespace halation::test
