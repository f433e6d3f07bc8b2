#include "targets/samplers.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "targets/languages.hpp"

namespace halation::targets {
namespace {

bool starts_as_hlsl(AnyTarget target) { return text_of(target).language == Language::Hlsl; }

bool fetches_integers(AnyTarget target) { return starts_as_hlsl(target) || target == Wgsl{}; }

bool holds_integers(const TextureBinding& texture) {
  return texture.sample_type != SampleType::Float;
}

}  // namespace

bool may_lack_border_clamp(AnyTarget target) {
  return never_has_border_clamp(target) || target.language == Language::Msl ||
         (target.language == Language::GlslEs && target.version < 320);
}

bool never_has_border_clamp(AnyTarget target) { return target.language == Language::Wgsl; }

bool depends_on_samplers(TargetProfile profile, std::span<const TextureBinding> textures,
                         reflect::TextureUses uses) {
  return (!profile.has_border_clamp && !textures.empty()) ||
         (starts_as_hlsl(profile.target) &&
          (uses.sampled_in_loops != 0 || std::ranges::any_of(textures, holds_integers)));
}

SamplerKey sampler_key(TargetProfile profile, std::span<const TextureBinding> textures,
                       reflect::TextureUses uses, std::span<const SamplerState> states) {
  SamplerKey key;
  for (std::size_t i = 0; i < textures.size(); ++i) {
    const TextureBinding& texture = textures[i];
    const SamplerState& state = states[i];
    const std::uint32_t bit = 1U << texture.slot;
    if (!texture.is_filtered && (uses.gathered & bit) == 0) continue;
    const bool has_border = state.wrap == Wrap::ClampToBorder;
    if (has_border && !profile.has_border_clamp) {
      key.borders[texture.slot] =
          texture.is_filtered ? state : SamplerState{.has_alpha = state.has_alpha};
    }
    if (!has_border && holds_integers(texture) && fetches_integers(profile.target))
      key.integer_wraps[texture.slot] = state.wrap;
    if (!starts_as_hlsl(profile.target)) continue;
    key.has_mipmaps_in_loops |=
        (uses.sampled_in_loops & bit) != 0 && state.levels != SamplerState::Levels::One;
  }
  return key;
}

std::string encode(const SamplerKey& key) {
  ByteWriter bytes;
  bytes(static_cast<std::uint32_t>(key.borders.size()));
  for (const auto& [slot, sampler] : key.borders)
    bytes(slot, sampler.is_linear, static_cast<std::uint8_t>(sampler.levels), sampler.has_alpha);
  bytes(static_cast<std::uint32_t>(key.integer_wraps.size()));
  for (const auto& [slot, wrap] : key.integer_wraps) bytes(slot, static_cast<std::uint8_t>(wrap));
  bytes(key.has_mipmaps_in_loops);
  return bytes.take();
}

}  // namespace halation::targets
