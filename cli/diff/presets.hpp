#pragma once

#include "halation/context.hpp"

namespace halation::cli {

/// Returns the lines that say how two presets' passes, textures and values differ, if they do.
std::vector<std::string> differences(const Context& context, const Preset& first,
                                     const Preset& second);

}  // namespace halation::cli
