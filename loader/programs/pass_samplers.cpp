#include "loader/programs/pass_samplers.hpp"

#include "loader/pass_format.hpp"
#include "presets/formats.hpp"
#include "reflect/name_resolver.hpp"
#include "reflect/sampling.hpp"

namespace halation::loader {
namespace {

using targets::SamplerKey;
using targets::SamplerState;
using Levels = SamplerState::Levels;

SamplerState state_of(const Texture& texture) {
  const Levels levels = texture.linear ? Levels::Blended : Levels::Nearest;
  return {texture.wrap, texture.linear, texture.mipmap ? levels : Levels::One};
}

SamplerState state_of(const Preset& preset, TextureSource resolved, BorderEmulation options) {
  if (resolved.kind == TextureSource::Kind::Texture)
    return state_of(preset.textures[resolved.index]);
  const std::uint32_t sampling = reflect::sampling_pass(resolved);
  const PassSettings& settings = preset.passes[sampling].settings;
  SamplerState state{settings.wrap, reflect::samples_linearly(settings, options.smooth)};
  if (resolved.kind == TextureSource::Kind::History) return state;
  if (!options.no_mipmaps && reflect::output_has_mipmaps(preset.passes, resolved.index))
    state.levels =
        reflect::blends_levels(preset.passes, sampling) ? Levels::Blended : Levels::Nearest;
  state.has_alpha = presets::has_alpha(requested_format(preset, resolved.index));
  return state;
}

}  // namespace

std::vector<SamplerState> samplers_of(const Preset& preset, std::size_t pass,
                                      const std::vector<TextureBinding>& textures,
                                      BorderEmulation options) {
  std::vector<SamplerState> states(textures.size());
  const auto resolver = reflect::NameResolver::of(preset.passes, preset.textures, {});
  const auto reader = static_cast<std::uint32_t>(pass);
  for (std::size_t i = 0; resolver && i < textures.size(); ++i) {
    const auto source = resolver->sampler(reader, textures[i].name);
    if (!source) continue;
    states[i] = state_of(preset, reflect::resolve_source(*source, reader), options);
    // An integer texture has neither a filter nor mipmaps.
    if (textures[i].sample_type != SampleType::Float)
      states[i] = {.wrap = states[i].wrap, .has_alpha = states[i].has_alpha};
  }
  return states;
}

SamplerKey sampler_key_of(const StoredProgram& generic, const Preset& preset, std::size_t pass,
                          AnyTarget target, std::optional<BorderEmulation> border) {
  const targets::TargetProfile profile{
      .target = target, .has_border_clamp = !border && !targets::never_has_border_clamp(target)};
  const std::vector<TextureBinding>& textures = generic.program.fragment.bindings.textures;
  const reflect::TextureUses uses = generic.shader_interface.texture_uses;
  // The copy program, which follows the passes, always clamps to the edge.
  if (pass == preset.passes.size() || !targets::depends_on_samplers(profile, textures, uses))
    return {};
  return targets::sampler_key(
      profile, textures, uses,
      samplers_of(preset, pass, textures, border.value_or(BorderEmulation{})));
}

std::set<SamplerKey> sampler_keys_for(Audience audience, const StoredProgram& generic,
                                      const Preset& preset, std::size_t pass, AnyTarget target,
                                      std::optional<BorderEmulation> border) {
  std::set<SamplerKey> keys{sampler_key_of(generic, preset, pass, target, border)};
  if (audience != Audience::OneDevice && targets::may_lack_border_clamp(target)) {
    for (const bool smooth : {false, true})
      keys.insert(sampler_key_of(generic, preset, pass, target, BorderEmulation{.smooth = smooth}));
  }
  if (audience == Audience::Pack && target.language == Language::Hlsl &&
      generic.shader_interface.texture_uses.sampled_in_loops != 0)
    keys.insert({.has_mipmaps_in_loops = true});
  keys.erase(SamplerKey{});
  return keys;
}

}  // namespace halation::loader
