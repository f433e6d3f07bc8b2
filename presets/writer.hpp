// Writes presets as text. The format has no escapes, so a name or value that it cannot express is
// an error.
#pragma once

#include <span>

#include "halation/result.hpp"
#include "halation/settings.hpp"

namespace halation::presets {

/// Returns the text of a preset with all its passes and textures, and the parameter values that
/// differ from their `initial`. Paths are relative to `folder`.
Result<std::string> write_full_preset(const std::string& folder, std::span<const Pass> passes,
                                      std::span<const Texture> textures,
                                      std::span<const Parameter> parameters,
                                      HdrMode hdr_mode = HdrMode::Auto);

/// Returns the text of a preset that has a #reference to `base`, followed by any `hdr_mode`, the
/// paths of `textures`, and the parameter values that differ from their `initial`.
Result<std::string> write_simple_preset(const std::string& folder, const std::string& base,
                                        std::span<const Texture> textures,
                                        std::span<const Parameter> parameters,
                                        std::optional<HdrMode> hdr_mode);

}  // namespace halation::presets
