// Decides the colour space that the last pass implies.
#include "halation/chain.hpp"
#include "loader/pass_format.hpp"

namespace halation {

ColorSpace color_space_of(const Preset& preset) {
  if (preset.passes.empty() || preset.hdr_mode == HdrMode::Sdr) return ColorSpace::Sdr;
  // A framebuffer flag can replace a shader's HDR format, but cannot make a shader without `#pragma
  // format` HDR.
  if (preset.hdr_mode == HdrMode::Auto && preset.passes.back().format == Format::Unspecified)
    return ColorSpace::Sdr;
  const Format format = loader::requested_format(preset, preset.passes.size() - 1);
  if (format == Format::A2B10G10R10_UNORM_PACK32) return ColorSpace::Hdr10;
  return format == Format::R16G16B16A16_SFLOAT ? ColorSpace::ScRgb : ColorSpace::Sdr;
}

}  // namespace halation
