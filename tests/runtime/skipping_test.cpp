// The work that a chain leaves out, and that leaving it out changes no picture.
#include "tests/support/allocations.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

using Programs = std::vector<std::uint32_t>;

Shader mixing(const std::vector<std::string>& samplers, const std::string& more = "0.0") {
  Shader shader{.main = fmt::format("FragColor = vec4(uv.x * 0.25 + {});", more),
                .members = "uint FrameCount; uint CurrentSubFrame; float GAIN;",
                .header = "#pragma parameter GAIN \"\" 0 0 1"};
  int binding = 2;
  for (const std::string& sampler : samplers) {
    shader.main += fmt::format("FragColor += texture({}, uv * 0.9).gbar * 0.375;", sampler);
    if (sampler != "Source" && !contains(shader.declarations, sampler + ";"))
      shader.declarations +=
          fmt::format("layout(binding = {}) uniform sampler2D {};", binding++, sampler);
  }
  return shader;
}

struct Skipping : Sandbox {
  explicit Skipping(const std::vector<Shader>& passes, std::string_view keys = {},
                    const ChainOptions& options = {.skip_passes = true}) {
    write("lut.png", gradient({2, 2}));
    chain = must(Chain::create(uncached_context(), share(must(load(passes, keys))), DeviceTraits{},
                               options));
  }

  Programs next(bool repeats_input = false) {
    frame.repeats_input = repeats_input;
    plan = must(chain.value().plan(frame));
    Programs drawn;
    for (const Step& step : plan->steps) {
      if (step.kind == Step::Kind::Draw) drawn.push_back(step.program);
    }
    return drawn;
  }
  std::ptrdiff_t count(PlannedImage::Role role) const {
    return std::ranges::count(plan->images, role, &PlannedImage::role);
  }

  Frame frame{.input_size = {8, 8}, .output_size = {16, 16}};
  std::optional<Chain> chain;
  const FramePlan* plan = nullptr;
};

constexpr std::string_view kLut = "textures = Lut\nLut = lut.png\n";

TEST_CASE("A pass that nobody reads is left out with its texture, but only on request",
          "[runtime]") {
  const std::vector passes{mixing({"Source"}), mixing({"Lut"}), mixing({"Source"}),
                           mixing({"PassOutput0"})};
  Skipping skipping(passes, kLut);
  CHECK(skipping.next() == Programs{0, 3});
  CHECK(skipping.count(PlannedImage::Role::Texture) == 0);
  CHECK(skipping.count(PlannedImage::Role::Target) == 1);
  skipping.chain->set_active_passes(3);
  CHECK(skipping.next() == Programs{1, 2});
  CHECK(skipping.count(PlannedImage::Role::Texture) == 1);

  CHECK(Skipping(passes, kLut, {}).next() == Programs{0, 1, 2, 3});
  CHECK(Skipping(passes, kLut, {.inspect_passes = true, .skip_passes = true}).next() ==
        Programs{0, 1, 2, 3, 4});
}

TEST_CASE("A pass whose inputs never change is drawn again only for a new value or size",
          "[runtime]") {
  Skipping skipping({mixing({"Lut"}), mixing({"Source"}, "GAIN"), mixing({"Source", "Original"}),
                     mixing({"Source"})},
                    kLut);
  CHECK(skipping.next() == Programs{0, 1, 2, 3});
  CHECK(skipping.next() == Programs{2, 3});
  must(skipping.chain->set_parameter("GAIN", 1));
  CHECK(skipping.next().size() >= 3);
  CHECK(skipping.next() == Programs{2, 3});
  skipping.frame.input_size = {9, 9};
  CHECK(skipping.next() == Programs{0, 1, 2, 3});
  skipping.frame.clear_history = true;
  CHECK(skipping.next() == Programs{0, 1, 2, 3});
}

TEST_CASE("A copy is left out if it changes neither size nor format", "[runtime]") {
  const std::vector<Shader> passes{mixing({"Source"}), {}, {}, mixing({"Source"})};
  CHECK(Skipping(passes).next() == Programs{0, 3});
  CHECK(Skipping(passes, "scale_type1 = source\nscale1 = 2").next() == Programs{0, 1, 3});
  CHECK(Skipping(passes, "scale_type0 = source\nfloat_framebuffer0 = true").next() ==
        Programs{0, 1, 3});
  CHECK(Skipping(passes, "mipmap_input3 = true").next() == Programs{0, 2, 3});
}

TEST_CASE("A copy of floats is left out only if it is not filtered", "[runtime]") {
  const std::vector<Shader> passes{mixing({"Source"}), {}, mixing({"Source"})};
  const std::string floats =
      "scale_type0 = source\nfloat_framebuffer0 = true\n"
      "scale_type1 = source\nfloat_framebuffer1 = true\n";
  CHECK(Skipping(passes, floats).next() == Programs{0, 2});
  CHECK(Skipping(passes, floats + "filter_linear1 = true").next() == Programs{0, 1, 2});
  CHECK(Skipping(passes, floats, {.smooth = true, .skip_passes = true}).next() ==
        Programs{0, 1, 2});
  CHECK(Skipping(passes, "filter_linear1 = true").next() == Programs{0, 2});
}

TEST_CASE("Leaving passes out changes no pixel beside an infinity", "[pixels]") {
  TestStage stage(EVERY_HOST);
  const std::string format = "#pragma format R16G16B16A16_SFLOAT";
  const std::vector<Shader> passes{
      {.main = "FragColor = vec4(0.5 / abs(floor(gl_FragCoord.y) - 2.0));", .header = format},
      {.header = format},
      {}};
  const Image whole = stage.render(passes, "filter_linear1 = true", gradient({4, 4}));
  stage.chain_options.skip_passes = true;
  CHECK(stage.render(passes, "filter_linear1 = true", gradient({4, 4})) == whole);
}

TEST_CASE("Images are kept only if the memory budget has room for them", "[runtime]") {
  const std::vector passes{mixing({"Lut"}), mixing({"Source", "Original"}), mixing({"Source"}),
                           mixing({"Source"})};
  // The texture takes 16 bytes, and each image 256. Two images are enough, and a third is faster.
  const auto second_frame = [&](std::uint64_t images) {
    Skipping skipping(passes, kLut, {.memory_budget = 16 + images * 256, .skip_passes = true});
    skipping.next();
    return skipping.next();
  };
  CHECK(second_frame(3) == Programs{1, 2, 3});
  CHECK(second_frame(2) == Programs{0, 1, 2, 3});
}

TEST_CASE("A repeated input redraws only what depends on time", "[runtime]") {
  Skipping skipping({mixing({"Source"}), mixing({"Source"}, "float(FrameCount)"),
                     mixing({"Source"}, "float(CurrentSubFrame)"), mixing({"Source"})},
                    {}, {});
  skipping.next();
  skipping.next(true);
  CHECK(skipping.next() == Programs{0, 1, 2, 3});
  ++skipping.frame.current_subframe;
  CHECK(skipping.next(true) == Programs{2, 3});
  ++skipping.frame.frame_count;
  CHECK(skipping.next(true) == Programs{1, 2, 3});

  // The picture that the next frame repeats was never drawn.
  skipping.frame.viewport = Rect{};
  CHECK(skipping.next().empty());
  skipping.frame.viewport.reset();
  CHECK(skipping.next(true) == Programs{0, 1, 2, 3});
}

TEST_CASE("Leaving passes out allocates nothing in a steady frame", "[runtime]") {
  Skipping skipping({mixing({"Lut"}),
                     mixing({"Source", "OriginalHistory2", "PassFeedback1"}),
                     {},
                     mixing({"Source"})},
                    kLut);
  skipping.next(true);
  const std::size_t before = allocations_so_far();
  for (int i = 0; i < 8; ++i) {
    skipping.frame.repeats_input = i % 3 > 0;
    (void)skipping.chain->plan(skipping.frame);
  }
  CHECK(allocations_so_far() == before);
}

struct DicedChain {
  explicit DicedChain(Dice& dice) {
    const int count = 3 + dice.below(5);
    for (int pass = 0; pass < count; ++pass) {
      std::vector<std::string> samplers;
      for (int i = dice.below(3) + (pass + 1 == count ? 1 : 0); i > 0; --i) {
        samplers.push_back(dice.pick<std::string>(
            {"Source", "Source", "Lut", "Original",
             fmt::format("OriginalHistory{}", 1 + dice.below(2)),
             fmt::format("PassFeedback{}", dice.below(count)),
             pass > 0 ? fmt::format("PassOutput{}", dice.below(pass)) : "Lut"}));
      }
      const char* more = dice.pick(
          {"0.0", "0.0", "GAIN", "float(FrameCount % 3u) * 0.1", "float(CurrentSubFrame) * 0.1"});
      passes.push_back(dice.one_in(4) ? Shader{} : mixing(samplers, more));
      if (dice.one_in(5)) keys += fmt::format("scale_type{0} = source\nscale{0} = 2\n", pass);
      if (dice.one_in(5)) keys += fmt::format("mipmap_input{} = true\n", pass);
      if (dice.one_in(3)) keys += fmt::format("wrap_mode{} = repeat\n", pass);
    }
    passes[0].header = mixing({}).header;
  }

  std::vector<Shader> passes;
  std::string keys{kLut};
};

TEST_CASE("Random chains draw the same pictures with passes left out", "[chains][backends]") {
  TestStage stage(ANY_BACKEND(Host::Vulkan, Host::Gl));
  stage.write("lut.png", gradient({2, 2}, 77));
  for (const std::uint32_t seed : seeds(20)) {
    Dice dice(seed);
    const DicedChain random(dice);
    const Context context = stage.cached_context();
    const Compiled compiled =
        must(context.load(stage.write_preset(random.passes, random.keys), stage.gpu->target()));
    Chain whole = must(stage.gpu->create_chain(context, compiled, stage.chain_options));
    Chain lean = must(stage.gpu->create_chain(
        context, compiled, {.skip_passes = true, .output_alpha = OutputAlpha::Shader}));
    const headless::WaitOnExit wait(*stage.gpu);
    Frame frame{.input_size = {4, 4}, .output_size = {4, 4}};
    for (int step = 0; step < 30; ++step) {
      INFO("seed " << seed << ", step " << step);
      const bool repeats_input = step > 0 && seed % 3 > 0 && !dice.one_in(3);
      if (!repeats_input && dice.one_in(6)) frame.input_size.width = dice.pick({2U, 4U});
      if (!repeats_input) must(stage.gpu->set_input(gradient(frame.input_size, 8 * step)));
      frame.frame_count += dice.below(2);
      frame.current_subframe = dice.pick({1U, 1U, 2U});
      frame.clear_history = dice.one_in(20);
      const float gain = dice.one_in(8) ? 0.25F : 0;
      std::vector<Image> pictures;
      for (Chain* chain : {&whole, &lean}) {
        frame.repeats_input = repeats_input && chain == &lean;
        must(chain->set_parameter("GAIN", gain));
        must(stage.gpu->draw(*chain, frame));
        pictures.push_back(stage.picture());
      }
      REQUIRE(pictures[0].pixels == pictures[1].pixels);
    }
  }
}

}  // namespace
}  // namespace halation::test
