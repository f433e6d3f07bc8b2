// Presets as text. The format has no escapes, so what it cannot hold is refused.
#pragma once

#include <span>

#include "halation/result.hpp"
#include "halation/settings.hpp"

namespace halation {

/// Passes, textures, and the values that differ from their `initial`. Paths are as seen from
/// `folder`.
Result<std::string> write_full_preset(const std::string& folder, std::span<const Pass> passes,
                                      std::span<const Texture> textures,
                                      std::span<const Parameter> parameters,
                                      HdrMode hdr_mode = HdrMode::Auto);

/// A #reference to `base`, then any `hdr_mode`, the paths of `textures`, and likewise the values.
Result<std::string> write_simple_preset(const std::string& folder, const std::string& base,
                                        std::span<const Texture> textures,
                                        std::span<const Parameter> parameters,
                                        std::optional<HdrMode> hdr_mode);

}  // namespace halation
