#pragma once

#include "halation/context.hpp"

namespace halation::loader {

/// Returns whether the local file `path` is one of the preset's dependencies, directly or through a
/// symbolic link.
bool depends_on(const Preset& preset, const std::string& path);

}  // namespace halation::loader
