#include "loader/pass_format.hpp"

namespace halation::loader {
namespace {

Format flagged_format(const Pass& pass) {
  const PassSettings& settings = pass.settings;
  if (settings.scaled && settings.srgb_framebuffer) return Format::R8G8B8A8_SRGB;
  if (settings.scaled && settings.float_framebuffer) return Format::R16G16B16A16_SFLOAT;
  if (settings.scaled && settings.rgb10_framebuffer) return Format::A2B10G10R10_UNORM_PACK32;
  return pass.format;
}

}  // namespace

Format requested_format(const Preset& preset, std::size_t pass) {
  const Format format = flagged_format(preset.passes[pass]);
  switch (pass + 1 == preset.passes.size() ? preset.hdr_mode : HdrMode::Auto) {
    case HdrMode::Hdr10: return Format::A2B10G10R10_UNORM_PACK32;
    case HdrMode::ScRgb: return Format::R16G16B16A16_SFLOAT;
    case HdrMode::Sdr: return format == Format::R8G8B8A8_SRGB ? Format::R8G8B8A8_UNORM : format;
    case HdrMode::Auto: break;
  }
  return format;
}

}  // namespace halation::loader
