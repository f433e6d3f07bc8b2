// Which colour space a preset's last pass writes, and the `hdr_mode` key.
#include "halation/chain.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

const Shader kHalfFloat{.header = "#pragma format R16G16B16A16_SFLOAT"};

Format last_format(const Preset& preset) {
  const Context context = uncached_context();
  Chain chain =
      must(Chain::create(context, share(must(context.compile(preset, Spirv{}))), DeviceTraits{}));
  const FramePlan& plan = *must(chain.plan({.input_size = {2, 2}, .output_size = {4, 4}}));
  return plan.images.at(plan.steps.front().image).format;
}

TEST_CASE("The colour space follows the format that the last pass really has", "[presets]") {
  const std::tuple<Shader, const char*, ColorSpace, Format> cases[] = {
      {kHalfFloat, "", ColorSpace::ScRgb, Format::R16G16B16A16_SFLOAT},
      {kHalfFloat, "srgb_framebuffer0 = true", ColorSpace::Sdr, Format::R8G8B8A8_SRGB},
      {{}, "float_framebuffer0 = true", ColorSpace::Sdr, Format::R16G16B16A16_SFLOAT},
      {kHalfFloat, "hdr_mode = auto", ColorSpace::ScRgb, Format::R16G16B16A16_SFLOAT},
      {kHalfFloat, "hdr_mode = 0", ColorSpace::Sdr, Format::R16G16B16A16_SFLOAT},
      {kHalfFloat, "hdr_mode = 1", ColorSpace::Hdr10, Format::A2B10G10R10_UNORM_PACK32},
      {{}, "hdr_mode = 2", ColorSpace::ScRgb, Format::R16G16B16A16_SFLOAT},
      {{.header = "#pragma parameter hdr_mode \"\" 0 0 2"},
       "hdr_mode = 2",
       ColorSpace::Sdr,
       Format::R8G8B8A8_UNORM}};
  for (const auto& [shader, keys, color_space, format] : cases) {
    INFO(keys);
    const Preset preset =
        must(Sandbox().load({shader}, fmt::format("scale_type0 = source\n{}", keys))).preset;
    CHECK(color_space_of(preset) == color_space);
    CHECK(last_format(preset) == format);
  }
}

TEST_CASE("hdr_mode passes through references, saving and packs", "[presets]") {
  const Sandbox box;
  const Context context = uncached_context();
  box.write_preset({{}}, "hdr_mode = 2");
  const std::string top = box.write("top.slangp", "#reference p.slangp\nhdr_mode = 1");
  CHECK(box.check("top.slangp").diagnostics.empty());
  for (const SaveForm form : {SaveForm::Simple, SaveForm::Full}) {
    must(context.save(must(context.open(top)), box.path("saved.slangp"), form));
    CHECK(must(box.open("saved.slangp")).hdr_mode == HdrMode::Hdr10);
  }
  must(context.pack({top}, box.path("p.halpack"), {.targets = {Spirv{}}}));
  CHECK(color_space_of(must(box.open("p.halpack"))) == ColorSpace::Hdr10);

  box.write("top.slangp", "#reference p.slangp\nhdr_mode = on");
  CHECK(must(context.open(top)).hdr_mode == HdrMode::ScRgb);
  CHECK(codes_of(box.check("top.slangp").diagnostics) == std::vector<std::string>{"misread-value"});
}

}  // namespace
}  // namespace halation::test
