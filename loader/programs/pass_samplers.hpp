// Works out from a preset how each pass samples its textures, and so which variants it needs.
#pragma once

#include <set>

#include "halation/preset.hpp"
#include "loader/stored_program.hpp"
#include "targets/samplers.hpp"

namespace halation::loader {

/// Returns the state of each of a pass's `textures`. If their names do not resolve, which
/// `assemble` reports, the states mean nothing.
///
/// The states follow from the preset alone. So the input is taken to have alpha and to be
/// filterable, and all passes to be active.
std::vector<targets::SamplerState> samplers_of(const Preset& preset, std::size_t pass,
                                               const std::vector<TextureBinding>& textures,
                                               BorderEmulation options = {});

/// Returns the key of a pass's program. `generic` is that program for the empty key, and `border`
/// is set for a device without border clamp.
targets::SamplerKey sampler_key_of(const StoredProgram& generic, const Preset& preset,
                                   std::size_t pass, AnyTarget target,
                                   std::optional<BorderEmulation> border = {});

/// Says whom the programs of a build must serve.
enum class Audience {
  OneDevice,
  AnyDevice,  ///< A shipped cache serves any device of the target's own API.
  Pack,       ///< A pack's user may also change the preset's mipmaps.
};

/// Returns the keys that are not empty among those that `audience` may ask for.
std::set<targets::SamplerKey> sampler_keys_for(Audience audience, const StoredProgram& generic,
                                               const Preset& preset, std::size_t pass,
                                               AnyTarget target,
                                               std::optional<BorderEmulation> border = {});

}  // namespace halation::loader
