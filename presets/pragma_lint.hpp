#pragma once

#include "presets/shader_source.hpp"

namespace halation::presets {

/// Warns of each pragma whose name is nearly that of a slang pragma. Compilers ignore such a line.
Diagnostics misspelt_pragmas(const ShaderSource& source);

}  // namespace halation::presets
