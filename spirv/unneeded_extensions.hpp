#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Removes debugPrintfEXT, and nonuniformEXT, which matters only to arrays of textures. They change
/// no pixel of a pass, and need extensions that a device may lack.
void remove_unneeded_extensions(Editor& module);

}  // namespace halation::spirv
