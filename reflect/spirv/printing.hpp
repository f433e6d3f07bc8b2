#pragma once

#include "reflect/spirv/editor.hpp"

namespace halation::spirv {

/// Removes the calls of debugPrintfEXT. They change no pixel, and only Vulkan has them, with an
/// extension that the host may not have turned on.
void remove_debug_printing(Editor& module);

}  // namespace halation::spirv
