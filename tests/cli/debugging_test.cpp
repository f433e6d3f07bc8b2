// What `render --passes` and `--probe` say of each pass.
#include <cmath>

#include <nlohmann/json.hpp>

#include "tests/cli/rendering.hpp"

namespace halation::test {
namespace {

using nlohmann::json;

// The compiler cannot know that Z is 0.
Shader dividing(std::string main, std::string declarations = {}) {
  return {.main = std::move(main),
          .members = "float Z; uint FrameCount; vec4 FinalViewportSize;",
          .declarations = std::move(declarations),
          .header = "#pragma parameter Z \"Z\" 0 0 1"};
}

TEST_CASE("--passes finds what an 8-bit pass hides", "[cli][gpu][backends]") {
  const Rendering box;
  box.write_preset(
      {{.main = "FragColor = vec4(uv.x * 4.0 - 2.0, 0, 0, 0.4);"},
       dividing("FragColor = uv.x < 0.5 ? vec4(1.0 / Z) : vec4(0.25, sqrt(Z - 1.0), 0.5, 1);"),
       {}});
  const std::string arguments =
      "--input in.png --passes each --backend " + GENERATE(from_range(command_backends()));
  const json report = json::parse(box.rendered(arguments + " --json"));
  const json& passes = report["passes"];
  REQUIRE(passes.size() == 3);
  CHECK(passes[0]["min"] == -1);
  CHECK(passes[0]["max"] == 1);
  CHECK(passes[0]["alpha_max"] == 0.4);
  CHECK(passes[0]["nan"] == 0);
  CHECK(passes[1]["nan"] == 1);
  CHECK(passes[1]["infinite"] == 1);
  CHECK(passes[1]["max"] == 0.5);
  CHECK(passes[2]["nan"] == 0);
  CHECK(report["first_faulty_pass"] == 1);
  CHECK(box.picture("each/pass0.png").pixels ==
        std::vector<std::uint8_t>{0, 0, 0, 102, 255, 0, 0, 102});
  CHECK(contains(box.rendered(arguments), "first pass to make a NaN is pass 1, 1.slang"));
}

TEST_CASE("--passes saves floats and integers as they are", "[cli][gpu][backends]") {
  const Rendering box;
  box.write_preset(
      {{.main = "FragColor = vec4(uv.y * 4.0, -2, 0, 8);",
        .header = "#pragma format R32G32B32A32_SFLOAT"},
       {.main = "FragColor = -300;", .header = "#pragma format R32_SINT", .output_type = "int"},
       {.main = "FragColor = vec4(1);"}},
      "scale_type0 = absolute\nscale_x0 = 1\nscale_y0 = 2");
  const json report = json::parse(box.rendered("--input in.png --passes each --json --backend " +
                                               GENERATE(from_range(command_backends()))));
  const auto float_map = [](const char* header, const std::vector<float>& values) {
    return header +
           std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
  };
  CHECK(box.read("each/pass0.pfm") == float_map("PF\n1 2\n-1.0\n", {3, -2, 0, 1, -2, 0}));
  CHECK(box.read("each/pass0.alpha.pfm") == float_map("Pf\n1 2\n-1.0\n", {8, 8}));
  CHECK(report["passes"][1]["max"] == -300);
  CHECK(report["first_faulty_pass"].is_null());
  CHECK_FALSE(box.exists("each/pass2.pfm"));
}

TEST_CASE("The total is the sum of the passes' times", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{}, {}});
  const json report =
      json::parse(box.rendered("--input in.png --passes each --json --backend vulkan"));
  CHECK(report["total_milliseconds"] == report["passes"][0]["milliseconds"].get<double>() +
                                            report["passes"][1]["milliseconds"].get<double>());
}

TEST_CASE("A NaN that feedback has spread is traced to the pass that made it", "[cli][gpu]") {
  const Rendering box;
  Shader maker = dividing("FragColor = vec4(FrameCount > 1 ? sqrt(Z - 1.0) : 0.0);");
  maker.header += "\n#pragma format R16G16B16A16_SFLOAT";
  box.write_preset({{.main = "FragColor = texture(PassFeedback1, uv);",
                     .declarations = "layout(binding = 2) uniform sampler2D PassFeedback1;"},
                    maker,
                    {}});
  const json report = json::parse(box.rendered("--input in.png --passes each --json --frames 4"));
  CHECK(report["passes"][0]["nan"] == 2);
  CHECK(report["first_faulty_pass"] == 1);
}

TEST_CASE("A NaN of one frame, which feedback has kept, is traced too", "[cli][gpu]") {
  const Rendering box;
  Shader maker = dividing("FragColor = vec4(FrameCount == 2 && uv.x > 0.5 ? sqrt(Z - 1.0) : 0.0);");
  maker.header += "\n#pragma format R16G16B16A16_SFLOAT";
  box.write_preset({maker,
                    {.main = "FragColor = texture(Source, uv) + texture(PassFeedback1, uv);",
                     .declarations = "layout(binding = 2) uniform sampler2D PassFeedback1;",
                     .header = "#pragma format R16G16B16A16_SFLOAT"},
                    {}});
  // The right pixel of two is the top half of the turned picture, which is 4 by 8.
  CHECK(contains(box.rendered("--input in.png --passes each --frames 4 --rotation 1"),
                 "pass 0, 0.slang; in frame 2, --probe 2,2 shows one"));
}

TEST_CASE("--passes overwrites neither the input nor a texture", "[cli][gpu]") {
  const Rendering box;
  box.write("each/pass0.png", solid_image({1, 1}, {7, 0, 0, 255}));
  box.write_preset({{.main = "FragColor = vec4(1);"}});
  CHECK(box.render("--input each/pass0.png --passes each").status == 1);
  box.write_preset({{}}, "textures = T\nT = each/pass0.png");
  CHECK(box.render("--input in.png --passes each").status == 1);
  CHECK(box.red_of("each/pass0.png") == 7);
}

TEST_CASE("--probe follows a pixel with the frame's own history, sizes and rotation",
          "[cli][gpu][backends]") {
  const Rendering box;
  box.write_preset({dividing("FragColor = vec4(round(texture(OriginalHistory1, uv).r * 255.0), "
                             "FrameCount, FinalViewportSize.y, 1.0 / Z);",
                             "layout(binding = 2) uniform sampler2D OriginalHistory1;"),
                    {}});
  const std::string arguments = "--input in.png --frames 3 --scroll 1 --rotation 1 --backend " +
                                GENERATE(from_range(command_backends()));
  const json report = json::parse(box.rendered(arguments + " --probe 0,0 --json"));
  // The top of the turned picture is its right pixel, which has 100 now and had 200 a frame ago.
  CHECK(report["input_probe"]["x"] == 1);
  CHECK(std::lround(report["input_probe"]["value"][0].get<double>() * 255) == 100);
  CHECK(report["passes"][0]["probe"]["value"] == json::array({200, 3, 8, "inf"}));
  CHECK(box.render(arguments + " --probe 4,0").status == 2);
}

}  // namespace
}  // namespace halation::test
