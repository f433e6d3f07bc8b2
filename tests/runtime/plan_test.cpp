// The frame plan, without a GPU.
#include <algorithm>
#include <cstring>
#include <random>
#include <set>

#include "halation/chain.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

using Role = PlannedImage::Role;

const Frame kFrame{.input_size = {100, 50}, .output_size = {640, 480}};

Shader reading(const std::string& sampler) {
  if (sampler == "Source") return {};
  return {.main = fmt::format("FragColor = texture({}, uv);", sampler),
          .declarations = fmt::format("layout(binding = 2) uniform sampler2D {};", sampler)};
}

struct Planned {
  explicit Planned(const std::vector<Shader>& passes, std::string_view keys = {},
                   const DeviceTraits& device = {}, const ChainOptions& options = {})
      : chain(
            must(Chain::create(uncached_context(),
                               std::make_shared<const Compiled>(must(Sandbox().load(passes, keys))),
                               device, options))) {
    next(kFrame);
  }

  void next(const Frame& frame) {
    plan = must(chain.plan(frame));
    draws = plan->steps;
    std::erase_if(draws, [](const Step& step) { return step.kind != Step::Kind::Draw; });
  }
  const PlannedImage& target(std::size_t draw) const {
    return plan->images.at(draws.at(draw).image);
  }
  const TextureInput& input(std::size_t draw) const {
    return plan->inputs.at(draws.at(draw).first_input);
  }

  // The member after MVP.
  template <class T>
  T uniform(std::size_t draw, std::size_t offset = 64) const {
    T value;
    std::memcpy(&value, &plan->uniform_bytes.at(draws.at(draw).uniforms.offset + offset),
                sizeof value);
    return value;
  }

  Chain chain;
  const FramePlan* plan = nullptr;
  std::vector<Step> draws;
};

using Vec4 = std::array<float, 4>;

Shader using_member(const std::string& type, const std::string& name) {
  return {.main = fmt::format("FragColor = vec4(float({}));", name),
          .members = fmt::format("{} {};", type, name)};
}

TEST_CASE("Each axis scales by itself, rounds half away from zero, and is at least 1",
          "[runtime]") {
  const Planned planned(
      std::vector<Shader>(6),
      "scale_type0 = source\nscale_x0 = 0.125\nscale_y0 = 0.001\n"
      "scale_type_x2 = viewport\nscale_x2 = 0.5\nscale_type_y2 = absolute\nscale_y2 = "
      "7\nscale_type3 = original\nscale3 = 2\nscale_type4 = absolute");
  const Size expected[] = {{13, 1}, {13, 1}, {320, 7}, {200, 100}, {1, 1}, {640, 480}};
  for (std::size_t pass = 0; pass < 6; ++pass) CHECK(planned.target(pass).size == expected[pass]);
  Planned large({{}, {}}, "scale_type0 = source\nscale0 = 128");
  CHECK(large.chain.plan({.input_size = {128, 1}, .output_size = {1, 1}}));
  CHECK(refusal(large.chain.plan({.input_size = {129, 1}, .output_size = {1, 1}})).pass == 0);
}

TEST_CASE("The last pass draws straight to the output unless it needs a target", "[runtime]") {
  const auto draws = [](const Shader& shader, std::string_view keys) {
    return Planned({shader}, keys).draws.size();
  };
  CHECK(draws({}, "") == 1);
  CHECK(draws({.header = "#pragma format R16_SFLOAT"}, "") == 1);
  CHECK(draws({}, "scale_type0 = viewport") == 1);
  CHECK(draws({}, "scale_type0 = viewport\nsrgb_framebuffer0 = true") == 2);
  CHECK(draws({}, "scale_type0 = source") == 2);
  CHECK(draws(reading("PassFeedback0"), "") == 2);
  CHECK(Planned({{}}, "scale_type0 = source", {}, {.smooth = true}).input(1).sampler ==
        Sampler{true, MipFilter::Off, Wrap::ClampToEdge});
}

TEST_CASE("Format flags count only on a scaled pass, and formats fall back", "[runtime]") {
  const auto format = [](std::string_view keys, const DeviceTraits& device = {}) {
    return Planned({{.header = "#pragma format R32G32B32A32_SFLOAT"}, {}}, keys, device)
        .target(0)
        .format;
  };
  CHECK(format("srgb_framebuffer0 = true") == Format::R32G32B32A32_SFLOAT);
  CHECK(format("scale_type0 = source\nfloat_framebuffer0 = true\nsrgb_framebuffer0 = true") ==
        Format::R8G8B8A8_SRGB);
  CHECK(format("scale_type0 = source\nfloat_framebuffer0 = true\nrgb10_framebuffer0 = true") ==
        Format::R16G16B16A16_SFLOAT);
  CHECK(format("scale_type0 = source\nrgb10_framebuffer0 = true") ==
        Format::A2B10G10R10_UNORM_PACK32);
  CHECK(format("", {.unfilterable_formats = {Format::R32G32B32A32_SFLOAT}}) ==
        Format::R32G32B32A32_SFLOAT);
  CHECK(format("filter_linear1 = true", {.unfilterable_formats = {Format::R32G32B32A32_SFLOAT}}) ==
        Format::R16G16B16A16_SFLOAT);
  CHECK(format("scale_type0 = source\nrgb10_framebuffer0 = true",
               {.unrenderable_formats = {Format::A2B10G10R10_UNORM_PACK32}}) ==
        Format::R16G16B16A16_SFLOAT);
  CHECK(color_space_of(Planned({{.header = "#pragma format A2B10G10R10_UNORM_PACK32"}})
                           .chain.compiled()
                           .preset) == ColorSpace::Hdr10);
}

TEST_CASE("Floats that the device cannot draw to are refused, wherever they would be kept",
          "[runtime]") {
  const Sandbox box;
  const auto plan = [&](const std::vector<Shader>& passes, Format input_format) {
    const DeviceTraits device{.unrenderable_formats = {Format::R32G32B32A32_SFLOAT}};
    Chain chain = must(Chain::create(uncached_context(), share(must(box.load(passes))), device));
    const auto planned =
        chain.plan({.input_size = {2, 2}, .output_size = {2, 2}, .input_format = input_format});
    return planned ? "" : planned.error().message;
  };
  const Shader precise{.header = "#pragma format R32G32B32A32_SFLOAT"};
  CHECK(contains(plan({precise, {}}, Format::R8G8B8A8_UNORM), "R32G32B32A32_SFLOAT"));
  CHECK(contains(plan({reading("OriginalHistory1")}, Format::R32G32B32A32_SFLOAT),
                 "R32G32B32A32_SFLOAT"));
  CHECK(plan({precise}, Format::R32G32B32A32_SFLOAT).empty());
}

TEST_CASE("A sampler's settings come from the pass that RetroArch takes them from", "[runtime]") {
  const std::string keys =
      "wrap_mode0 = repeat\nwrap_mode1 = mirrored_repeat\nfilter_linear1 = true\nmipmap_input0 = "
      "true\nmipmap_input1 = true\n";
  const auto sampler = [&](const std::string& name, const std::string& more = "",
                           const DeviceTraits& device = {}) {
    return Planned({{}, {}, {}, reading(name)}, keys + more, device).input(3).sampler;
  };
  CHECK(sampler("Source") == Sampler{false, MipFilter::Off, Wrap::ClampToBorder});
  CHECK(sampler("Source", "", {.no_border_clamp = true}).wrap == Wrap::ClampToEdge);
  CHECK(sampler("OriginalHistory2") == Sampler{false, MipFilter::Off, Wrap::Repeat});
  CHECK(sampler("PassOutput0") == Sampler{true, MipFilter::Nearest, Wrap::MirroredRepeat});
  CHECK(sampler("PassOutput0", "mipmap_input2 = true").mip == MipFilter::Linear);
  CHECK(sampler("PassFeedback0") == Sampler{false, MipFilter::Linear, Wrap::Repeat});
  CHECK(Planned({{}, {}}, keys).target(0).levels == 7);
  CHECK(Planned({{}, {}}, keys, {}, {.no_mipmaps = true}).target(0).levels == 1);
}

TEST_CASE("Every built-in uniform has the frame's value", "[runtime]") {
  const Frame frame{.input_size = {100, 50},
                    .output_size = {640, 480},
                    .viewport = Rect{8, 8, {400, 200}},
                    .frame_count = 25,
                    .rewinding = true,
                    .rotation = 7,
                    .total_subframes = 4,
                    .current_subframe = 2,
                    .swap_count = 11,
                    .frame_time_delta = 12,
                    .original_fps = 50,
                    .gyroscope = {1, 2, 3},
                    .accelerometer = {4, 5, 6},
                    .accelerometer_rest = {7, 8, 9},
                    .color_space = ColorSpace::ScRgb,
                    .brightness_nits = 300,
                    .peak_nits = 700,
                    .min_nits = 0.5F,
                    .subpixel_layout = 13,
                    .expand_gamut = 14,
                    .tonemap_operator = 15,
                    .scanlines = true,
                    .hdr10 = true,
                    .passthrough = true};
  const auto value = [&]<class T>(const char* type, const char* name, T expected) {
    Planned planned({using_member(type, name)}, "frame_count_mod0 = 10");
    planned.next(frame);
    INFO(name);
    CHECK(planned.uniform<T>(0) == expected);
  };
  for (const auto& [name, expected] : {std::pair{"FrameCount", 5U},
                                       {"Rotation", 3},
                                       {"TotalSubFrames", 4},
                                       {"CurrentSubFrame", 2},
                                       {"SwapCount", 11},
                                       {"FrameTimeDelta", 12},
                                       {"HDRMode", 2},
                                       {"SubpixelLayout", 13},
                                       {"ExpandGamut", 14},
                                       {"TonemapOperator", 15},
                                       {"SourceHDR", 0},
                                       {"Passthrough", 1}}) {
    value("uint", name, expected);
  }
  for (const auto& [name, expected] : {std::pair{"OriginalFPS", 50.0F},
                                       {"OriginalAspect", 2},
                                       {"OriginalAspectRotated", 0.5F},
                                       {"EnableHDR", 1},
                                       {"BrightnessNits", 300},
                                       {"PaperWhiteNits", 300},
                                       {"PeakNits", 700},
                                       {"MaxNits", 700},
                                       {"MinNits", 0.5F},
                                       {"Scanlines", 1},
                                       {"InverseTonemap", 0},
                                       {"HDR10", 1}}) {
    value("float", name, expected);
  }
  value("int", "FrameDirection", -1);
  value("vec3", "Gyroscope", frame.gyroscope);
  value("vec3", "Accelerometer", frame.accelerometer);
  value("vec3", "AccelerometerRest", frame.accelerometer_rest);
  value("vec4", "OutputSize", Vec4{200, 400, 1 / 200.0F, 1 / 400.0F});
  value("vec4", "FinalViewportSize", Vec4{400, 200, 1 / 400.0F, 1 / 200.0F});
  value("vec4", "SourceSize", Vec4{100, 50, 1 / 100.0F, 1 / 50.0F});
}

TEST_CASE("History and feedback keep their old size when the input changes", "[runtime]") {
  Shader feedback = reading("PassFeedback0");
  feedback.members = "vec4 PassFeedbackSize0;";
  feedback.main += "FragColor += PassFeedbackSize0;";
  Planned planned({feedback, using_member("vec4", "OriginalHistorySize2")});
  for (const auto& [feedback_width, history_width] :
       {std::pair{100.0F, 100.0F}, {30, 100}, {30, 30}}) {
    planned.next({.input_size = {30, 20}, .output_size = {640, 480}});
    CHECK(planned.uniform<float>(0) == feedback_width);
    CHECK(planned.uniform<float>(1) == history_width);
  }
}

TEST_CASE("The active pass count shortens the chain", "[runtime]") {
  Planned planned({reading("PassFeedback2"), {}, {}});
  planned.chain.set_active_passes(1);
  planned.next(kFrame);
  CHECK(planned.target(0).role == Role::Output);
  CHECK(planned.plan->images[planned.input(0).image].size == Size{1, 1});
  planned.chain.set_active_passes(0);
  planned.next(kFrame);
  CHECK(planned.draws.at(0).program == 3);
  CHECK(planned.input(0).image == FramePlan::kInput);
}

TEST_CASE("Ten passes in a row take two images, and a steady frame allocates nothing",
          "[runtime]") {
  std::vector<Shader> passes(10);
  const Planned row(passes);
  CHECK(std::ranges::count(row.plan->images, Role::Target, &PlannedImage::role) == 2);
  passes[3] = reading("OriginalHistory3");
  passes[5] = reading("PassFeedback7");
  Planned busy(passes, "mipmap_input2 = true");
  const std::size_t before = allocations_so_far();
  bool all_planned = true;
  for (int frame = 0; frame < 10; ++frame) all_planned = all_planned && busy.chain.plan(kFrame);
  const std::size_t after = allocations_so_far();
  busy.next({.input_size = {1, 1}, .output_size = {1, 1}});
  CHECK(all_planned);
  CHECK(after == before);
  CHECK(allocations_so_far() > after);
}

// Follows plans as a GPU would, and notes in each image which pass of which frame drew it.
TEST_CASE("No plan reads an image that is unwritten, or reused for something else", "[runtime]") {
  using Content = std::pair<int, int>;  // Frame and pass; the input is pass -1.
  constexpr Content kZeros{0, 0};
  std::mt19937 random(11);
  const auto below = [&](std::size_t count) { return static_cast<int>(random() % count); };
  for (int round = 0; round < 30; ++round) {
    const int count = 2 + below(6);
    std::vector<Shader> passes;
    std::string keys;
    for (int pass = 0; pass < count; ++pass) {
      const std::string names[] = {
          "OriginalHistory" + std::to_string(below(4)),
          "PassFeedback" + std::to_string(below(count)),
          pass > 0 ? "PassOutput" + std::to_string(below(pass)) : "Original"};
      passes.push_back(reading(names[below(3)]));
      if (below(3) > 0) passes.back().main += "FragColor += texture(Source, uv);";
      if (below(3) == 0)
        keys += fmt::format("scale_type{} = viewport\nmipmap_input{} = true\n", pass, below(count));
    }
    const ChainOptions options{.inspect_passes = below(2) == 0};
    Planned planned(passes, keys, {}, options);
    std::set<std::uint32_t> stale_mipmaps;
    std::map<std::uint32_t, std::pair<PlannedImage, std::optional<Content>>> images;
    int active = count;
    int first_kept = 0;
    for (int frame = 1; frame <= 12; ++frame) {
      const bool is_steady = frame > 1 && below(5) > 0;
      if (!is_steady)
        planned.chain.set_active_passes(static_cast<std::uint32_t>(active = below(count + 1)));
      if (below(4) == 0) {
        Chain heir = must(Chain::create(uncached_context(), share(planned.chain.compiled()),
                                        DeviceTraits{}, options));
        must(heir.continue_from(planned.chain));
        planned.chain = std::move(heir);
      }
      if (frame == 1 || below(8) == 0) first_kept = frame;
      planned.next({.input_size = {8U + below(2), 8},
                    .output_size = {8, 8U + below(2)},
                    .clear_history = frame == first_kept});
      for (std::uint32_t i = 0; i < planned.plan->images.size(); ++i) {
        if (images[i].first != planned.plan->images[i])
          images[i] = {planned.plan->images[i], std::nullopt};
      }
      images[FramePlan::kInput].second = {frame, -1};
      for (const Step& step : planned.plan->steps) {
        if (step.kind == Step::Kind::Clear) images[step.image].second = kZeros;
        stale_mipmaps.erase(step.image);
        if (step.kind != Step::Kind::Draw) continue;
        if (images[step.image].first.levels > 1) stale_mipmaps.insert(step.image);
        const int pass = static_cast<int>(step.program);
        for (std::uint32_t i = 0; i < step.input_count; ++i) {
          const std::uint32_t read = planned.plan->inputs[step.first_input + i].image;
          REQUIRE((read != step.image && !stale_mipmaps.contains(read)));
          const Content found = images[read].second.value();
          Content expected{frame, step.image == FramePlan::kOutput ? active - 1 : -1};
          if (pass < count) {
            const auto [kind, number] =
                planned.chain.compiled().passes[step.program].inputs.textures[i];
            const int index = static_cast<int>(number);
            if (kind == TextureSource::Kind::Source) expected = {frame, pass - 1};
            if (kind == TextureSource::Kind::PassOutput) expected = {frame, index};
            if (kind == TextureSource::Kind::History)
              expected = frame - index >= first_kept ? Content{frame - index, -1} : kZeros;
            if (kind == TextureSource::Kind::PassFeedback)
              expected = index < active && frame > first_kept && (is_steady || found != kZeros)
                             ? Content{frame - 1, index}
                             : kZeros;
          }
          REQUIRE(found == expected);
        }
        images[step.image].second = {frame, pass < count ? pass : -1};
      }
    }
  }
}

TEST_CASE("Where clip space points up, every pass still puts the top in the first row",
          "[runtime]") {
  const bool is_up = GENERATE(false, true);
  const Planned planned({{}, {}}, "", {.clip_y_is_up = is_up});
  for (const std::size_t draw : {0, 1}) {
    // The picture's top left corner is (0, 0, 0, 1), so it lands on the matrix's last column.
    CHECK(planned.uniform<Vec4>(draw, 48) == Vec4{-1, is_up ? 1.0F : -1.0F, 0, 1});
    CHECK(planned.uniform<Vec4>(draw, 16) == Vec4{0, is_up ? -2.0F : 2.0F, 0, 0});
  }
}

TEST_CASE("A chain's images are held to its budget", "[runtime]") {
  const auto compiled = share(
      must(Sandbox().load({{}, reading("PassFeedback0")},
                          "scale_type0 = absolute\nscale0 = 16384\nfloat_framebuffer0 = true")));
  const auto plan_within = [&](std::uint64_t budget) {
    return must(Chain::create(uncached_context(), compiled, DeviceTraits{},
                              {.memory_budget = budget}))
        .plan(kFrame);
  };
  // Feedback takes two images, of 8 bytes a pixel.
  constexpr std::uint64_t kNeeded = std::uint64_t{2} * 8 * 16384 * 16384;
  const Diagnostic error = refusal(plan_within(0));
  CHECK(error.code == "limit");
  CHECK(contains(error.message, "4096 MiB, over the budget of 3072 MiB"));
  CHECK(plan_within(kNeeded));
  CHECK_FALSE(plan_within(kNeeded - 1));
}

TEST_CASE("A target that a helper function filters gets a format that can be filtered",
          "[runtime]") {
  const Shader reader{
      .main = "FragColor = tap(uv, Source);",
      .declarations = "vec4 tap(vec2 at, sampler2D from) { return texture(from, at); }"};
  for (const AnyTarget target : std::vector<AnyTarget>{Spirv{}, Glsl{}, Hlsl{}, Msl{}}) {
    const auto compiled = share(must(Sandbox().load(
        {{.header = "#pragma format R32_SFLOAT"}, reader}, "filter_linear1 = true", target)));
    Chain chain = must(Chain::create(uncached_context(), compiled,
                                     DeviceTraits{.unfilterable_formats = {Format::R32_SFLOAT}}));
    const FramePlan& plan = *must(chain.plan(kFrame));
    CHECK(plan.images.at(plan.steps.front().image).format == Format::R16_SFLOAT);
  }
}

}  // namespace
}  // namespace halation::test
