#include "runtime/graph/color_conversion.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace halation::runtime {
namespace {

ColorSpace encoding_of(ColorSpace space) {
  return space == ColorSpace::PqScRgb ? ColorSpace::Hdr10 : space;
}

bool any_uniform(const CompiledPreset<AnyTarget>& compiled, const auto& is_wanted) {
  return std::ranges::any_of(compiled.passes, [&](const CompiledPass<AnyTarget>& pass) {
    return std::ranges::any_of(pass.inputs.uniforms, is_wanted) ||
           std::ranges::any_of(pass.inputs.push_constants, is_wanted);
  });
}

bool reads(const CompiledPreset<AnyTarget>& compiled, Builtin builtin) {
  return any_uniform(compiled, [&](const UniformSource& source) {
    return source.kind == UniformSource::Kind::Builtin && source.builtin == builtin;
  });
}

// Presets that are older than the HDR built-ins leave the choice between SDR and HDR to the user.
bool is_sdr_switch(const Parameter& parameter) {
  const std::string text = lower_ascii(parameter.name + ' ' + parameter.label);
  return parameter.minimum == 0 && parameter.maximum >= 1 && parameter.step == 1 &&
         text.find("sdr") != std::string::npos && text.find("hdr") != std::string::npos;
}

}  // namespace

ColorConversion::ColorConversion(const CompiledPreset<AnyTarget>& compiled,
                                 const ChainOptions& options)
    : is_enabled_(!options.no_color_conversion),
      pass_count_(compiled.passes.size()),
      preset_space_(color_space_of(compiled.preset)),
      follows_output_(reads(compiled, Builtin::HDRMode)),
      can_write_sdr_(preset_space_ == ColorSpace::Sdr || reads(compiled, Builtin::EnableHDR) ||
                     std::ranges::any_of(compiled.preset.parameters, is_sdr_switch)) {}

ColorSpace ColorConversion::written_for(const Frame& frame, std::uint32_t active_passes) const {
  const ColorSpace output = encoding_of(frame.color_space);
  // Only a preset's last pass encodes HDR. Other passes keep the encoding of the game's picture.
  if (preset_space_ == ColorSpace::Sdr || active_passes < pass_count_)
    return frame.source_hdr ? output : ColorSpace::Sdr;
  return follows_output_ || (output == ColorSpace::Sdr && can_write_sdr_) ? output : preset_space_;
}

std::optional<Conversion> ColorConversion::needed_for(const Frame& frame,
                                                      std::uint32_t active_passes) const {
  const Conversion conversion{written_for(frame, active_passes), encoding_of(frame.color_space)};
  if (!is_enabled_ || frame.show_pass || conversion.from == conversion.to) return std::nullopt;
  return conversion;
}

}  // namespace halation::runtime
