// Decides the format that each pass asks for, and the colour space that the last pass implies.
#include "runtime/plan/color_space.hpp"

#include "halation/chain.hpp"

namespace halation {
namespace {

Format flagged_format(const Pass& pass) {
  const PassSettings& settings = pass.settings;
  if (settings.scaled && settings.srgb_framebuffer) return Format::R8G8B8A8_SRGB;
  if (settings.scaled && settings.float_framebuffer) return Format::R16G16B16A16_SFLOAT;
  if (settings.scaled && settings.rgb10_framebuffer) return Format::A2B10G10R10_UNORM_PACK32;
  return pass.format;
}

}  // namespace

Format runtime::requested_format(const Preset& preset, std::size_t pass) {
  const Format format = flagged_format(preset.passes[pass]);
  switch (pass + 1 == preset.passes.size() ? preset.hdr_mode : HdrMode::Auto) {
    case HdrMode::Hdr10: return Format::A2B10G10R10_UNORM_PACK32;
    case HdrMode::ScRgb: return Format::R16G16B16A16_SFLOAT;
    case HdrMode::Sdr: return format == Format::R8G8B8A8_SRGB ? Format::R8G8B8A8_UNORM : format;
    case HdrMode::Auto: break;
  }
  return format;
}

ColorSpace color_space_of(const Preset& preset) {
  if (preset.passes.empty() || preset.hdr_mode == HdrMode::Sdr) return ColorSpace::Sdr;
  // A framebuffer flag can replace a shader's HDR format, but cannot make a shader without `#pragma
  // format` HDR.
  if (preset.hdr_mode == HdrMode::Auto && preset.passes.back().format == Format::Unspecified)
    return ColorSpace::Sdr;
  const Format format = runtime::requested_format(preset, preset.passes.size() - 1);
  if (format == Format::A2B10G10R10_UNORM_PACK32) return ColorSpace::Hdr10;
  return format == Format::R16G16B16A16_SFLOAT ? ColorSpace::ScRgb : ColorSpace::Sdr;
}

}  // namespace halation
