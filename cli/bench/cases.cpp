#include "cli/bench/cases.hpp"

#include <algorithm>
#include <cmath>

#include "cli/bench/built_in_files.hpp"
#include "cli/bench/timing.hpp"
#include "core/images/codec.hpp"

namespace halation::cli {
namespace {

using Rgb = std::array<double, 3>;  // Each channel goes from 0 to 255.

constexpr int kSide = 8;
constexpr Size kSize{kSide, kSide};
constexpr int kFrames = 3;
// The APIs let a GPU filter and convert with 8 bits of precision.
constexpr double kTolerance = 2;

Rgb input_at(double x, double y, int frame = kFrames) {
  return {16 + 32 * x, 16 + 32 * y, 40.0 * frame};
}

Image input_for(int frame) {
  Image image{kSize};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      for (const double channel : input_at(x, y, frame))
        image.pixels.push_back(static_cast<std::uint8_t>(channel));
      image.pixels.push_back(255);
    }
  }
  return image;
}

struct Case {
  const char* name;
  std::vector<std::string_view> passes;  // Each is the body of a fragment stage's `main`.
  const char* keys;
  Rgb (*expected)(int x, int y);  // This is the last frame's pixel.
};

constexpr std::string_view kCopy = "color = texture(Source, uv);";
constexpr std::string_view kShifted = "color = texture(Source, uv + vec2(0.5, 0.0));";

const Case kCases[] = {
    {"copy", {kCopy}, "", [](int x, int y) { return input_at(x, y); }},
    {"linear filter",
     {"color = texture(Source, uv + 0.25 * SourceSize.zw);"},
     "filter_linear0 = true\nwrap_mode0 = clamp_to_edge",
     [](int x, int y) { return input_at(std::min(x + 0.25, 7.0), std::min(y + 0.25, 7.0)); }},
    {"border", {kShifted}, "", [](int x, int y) { return x < 4 ? input_at(x + 4, y) : Rgb{}; }},
    {"repeat",
     {kShifted},
     "wrap_mode0 = repeat",
     [](int x, int y) { return input_at((x + 4) % kSide, y); }},
    {"mirror",
     {kShifted},
     "wrap_mode0 = mirrored_repeat",
     [](int x, int y) { return input_at(x < 4 ? x + 4 : 11 - x, y); }},
    {"mipmaps",
     {kCopy, "color = textureLod(Source, vec2(0.5), 3.0);"},
     "mipmap_input1 = true\nfilter_linear1 = true",
     [](int /*x*/, int /*y*/) { return input_at(3.5, 3.5); }},
    {"float image",
     {"color = texture(Source, uv) * 8.0 - 4.0;", "color = (texture(Source, uv) + 4.0) / 8.0;"},
     "scale_type0 = source\nfloat_framebuffer0 = true",
     [](int x, int y) { return input_at(x, y); }},
    // The value is sRGB's lowest step, which a linear image of 8 bits would round to 0.
    {"sRGB image",
     {"color = vec4(1.0 / 255.0 / 12.92);", "color = texture(Source, uv) * 12.92 * 10.0;"},
     "scale_type0 = source\nsrgb_framebuffer0 = true",
     [](int /*x*/, int /*y*/) { return Rgb{10, 10, 10}; }},
    {"history",
     {"color = texture(OriginalHistory2, uv);"},
     "",
     [](int x, int y) { return input_at(x, y, kFrames - 2); }},
    {"feedback",
     {"color = texture(PassFeedback0, uv) + vec4(10, 20, 30, 0) / 255.0;"},
     "",
     [](int /*x*/, int /*y*/) { return Rgb{10 * kFrames, 20 * kFrames, 30 * kFrames}; }},
    {"texture",
     {"color = texture(Table, uv.yx);"},
     "",
     [](int x, int y) { return input_at(y, x, 0); }},
    {"arithmetic",
     {"ivec2 at = ivec2(uv * OutputSize.xy); int sum = 0;\n"
      "for (int i = 0; i <= at.x; ++i) sum += i * int(STEP) ^ at.y;\n"
      "color = vec4(float(sum) / 255.0, pow(uv.x, STEP), 0.5 + 0.5 * sin(STEP * uv.y), 1.0);"},
     "",
     [](int x, int y) {
       int sum = 0;
       for (int i = 0; i <= x; ++i) sum += i * 3 ^ y;
       return Rgb{1.0 * sum, 255 * std::pow((x + 0.5) / kSide, 3),
                  127.5 + 127.5 * std::sin(3 * (y + 0.5) / kSide)};
     }},
};

constexpr std::string_view kShaderStart = R"(#version 450
#pragma parameter STEP "Step" 3 0 9 1
layout(std140, binding = 0) uniform UBO { mat4 MVP; vec4 SourceSize, OutputSize; float STEP; };
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = MVP * Position; uv = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D Source;
layout(binding = 2) uniform sampler2D OriginalHistory2;
layout(binding = 3) uniform sampler2D PassFeedback0;
layout(binding = 4) uniform sampler2D Table;
)";

Result<Context> context_for(const Case& each) {
  std::map<std::string, std::string> files;
  std::string preset = fmt::format("shaders = {}\ntextures = Table\nTable = table.png\n{}\n",
                                   each.passes.size(), each.keys);
  for (std::size_t pass = 0; pass < each.passes.size(); ++pass) {
    preset += fmt::format("shader{0} = {0}.slang\n", pass);
    files[fmt::format("/case/{}.slang", pass)] =
        fmt::format("{}void main() {{ {} }}\n", kShaderStart, each.passes[pass]);
  }
  files["/case/case.slangp"] = preset;
  ASSIGN_OR_RETURN(files["/case/table.png"], encode_png(input_for(0), false));
  return Context({.no_cache = true, .files = std::make_shared<BuiltInFiles>(std::move(files))});
}

Result<> check_picture(const Case& each, const Image& picture, std::string_view kind) {
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const Rgb expected = each.expected(x, y);
      const std::uint8_t* drawn = &picture.pixels[4 * static_cast<std::size_t>(y * kSide + x)];
      const auto is_near = [](double left, double right) {
        return std::abs(left - right) <= kTolerance;
      };
      if (std::equal(expected.begin(), expected.end(), drawn, is_near)) continue;
      return error(Code::GpuError,
                   "{}, the pixel at {},{} is {} {} {}, and should be {:.0f} {:.0f} {:.0f}", kind,
                   x, y, drawn[0], drawn[1], drawn[2], expected[0], expected[1], expected[2]);
    }
  }
  return {};
}

Result<> check_case(headless::Gpu& gpu, const Case& each) {
  ASSIGN_OR_RETURN(const Context context, context_for(each));
  ASSIGN_OR_RETURN(const auto compiled, context.load("/case/case.slangp", gpu.target()));
  RETURN_IF_FAILED(gpu.set_output(kSize));
  RETURN_IF_FAILED(gpu.set_input(input_for(0)));
  for (const bool bakes : {false, true}) {
    ASSIGN_OR_RETURN(Chain chain, gpu.create_chain(context, compiled, {.auto_bake = bakes}));
    const headless::WaitOnExit wait(gpu);
    Frame frame{.input_size = kSize, .output_size = kSize};
    if (bakes) RETURN_IF_FAILED(play_until_baked(gpu, chain, frame));
    for (int count = 1; count <= kFrames; ++count) {
      frame.clear_history = count == 1;
      RETURN_IF_FAILED(gpu.set_input(input_for(count)));
      RETURN_IF_FAILED(gpu.draw(chain, frame));
    }
    ASSIGN_OR_RETURN(const Image picture, gpu.read_output());
    RETURN_IF_FAILED(check_picture(each, picture, bakes ? "baked" : "unbaked"));
  }
  return {};
}

}  // namespace

std::vector<CaseResult> check_built_in_cases(headless::Gpu& gpu) {
  std::vector<CaseResult> results;
  for (const Case& each : kCases) {
    const Result<> checked = check_case(gpu, each);
    results.push_back({each.name, checked ? "" : checked.error().message});
  }
  return results;
}

}  // namespace halation::cli
