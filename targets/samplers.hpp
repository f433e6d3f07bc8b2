// What a program's code must know of its samplers, for a target that lacks part of their work.
#pragma once

#include <map>
#include <span>

#include "halation/program.hpp"
#include "reflect/interface.hpp"

namespace halation::targets {

/// A target, and what the device that runs its code can do.
struct TargetProfile {
  AnyTarget target;
  bool has_border_clamp = true;
};

/// Returns whether the target's own API has devices without border clamp.
bool may_lack_border_clamp(AnyTarget target);
/// Returns whether that API has no other devices, so that all of the target's code supplies a
/// border.
bool never_has_border_clamp(AnyTarget target);

/// How a pass samples one texture.
struct SamplerState {
  enum class Levels : std::uint8_t { One, Nearest, Blended };

  Wrap wrap = Wrap::ClampToBorder;
  bool is_linear = false;
  Levels levels = Levels::One;
  bool has_alpha = true;  ///< A format without alpha has an opaque border.

  auto operator<=>(const SamplerState&) const = default;
};

/// The textures whose border the code emulates, by slot.
using Borders = std::map<std::uint32_t, SamplerState>;

/// The parts of a pass's sampler states that change its code. Most passes have the empty key, whose
/// program is called the generic one.
struct SamplerKey {
  Borders borders{};
  /// HLSL and WGSL fetch integer texels without a sampler. These slots do not clamp to the border.
  std::map<std::uint32_t, Wrap> integer_wraps{};
  /// HLSL's loops sample level 0, unless one of their textures has mipmaps.
  bool has_mipmaps_in_loops = false;

  auto operator<=>(const SamplerKey&) const = default;
};

/// Returns the bytes that name a key in the cache and in packs. Users have stored these bytes, so
/// the bytes of an existing key must never change.
std::string encode(const SamplerKey& key);

/// Returns false if the program's key is empty whatever its samplers are.
bool depends_on_samplers(TargetProfile profile, std::span<const TextureBinding> textures,
                         reflect::TextureUses uses);

/// `states` has the state of each of `textures`.
SamplerKey sampler_key(TargetProfile profile, std::span<const TextureBinding> textures,
                       reflect::TextureUses uses, std::span<const SamplerState> states);

/// In HLSL, the specialisation constant with the ID `kFirstWrapConstant + slot` holds the Wrap of
/// the integer texture in that slot. Readers of packs rely on that. glslang limits a shader's own
/// IDs to below 2048.
inline constexpr std::uint32_t kFirstWrapConstant = 4096;

}  // namespace halation::targets
