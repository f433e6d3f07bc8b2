// Turns a preset's passes and textures into the entries of its file.
#pragma once

#include <span>

#include "halation/settings.hpp"
#include "presets/config_editor.hpp"

namespace halation::presets {

/// The part of a preset that only the file with the `shaders` key can set: the passes, and the
/// names and settings of the textures.
struct PassChain {
  std::span<const Pass> passes{};
  std::span<const Texture> textures{};
};

/// Formats a number with six decimals, as RetroArch does, unless that would change its value.
std::string format_number(float value);

/// Returns every key that could describe `chain`, whether or not it needs the key. The keys of the
/// textures' paths are not among them, since any referring file may set those.
std::set<std::string> keys_of(PassChain chain);

/// Returns a text that is equal for two chains if they would be written alike.
std::string describe(PassChain chain);

/// Changes the entries of a file that describes `old`, so that it describes `wanted`. Paths are
/// written as they are given, and a texture's only if the file has no entry for it.
void write_chain(ConfigEditor& file, PassChain old, PassChain wanted);

inline constexpr std::string_view kSharedKey = "two settings would share this key";

}  // namespace halation::presets
