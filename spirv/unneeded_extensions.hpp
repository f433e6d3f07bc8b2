#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// Removes uses of debugPrintfEXT and nonuniformEXT, which need extensions that a device may lack.
/// Neither changes a pass's pixels: nonuniformEXT matters only to arrays of textures.
void remove_unneeded_extensions(Editor& module);

}  // namespace halation::spirv
