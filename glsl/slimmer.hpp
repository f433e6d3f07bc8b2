#pragma once

#include "glsl/lexer.hpp"

namespace halation::glsl {

/// Returns a preprocessed stage as text, without the functions, globals and uniform block members
/// that `main` cannot reach. It leaves out only what `spirv::remove_dead_code` would remove
/// afterwards, so the module is the same with or without slimming. Returns nothing if the stage
/// cannot be slimmed.
std::optional<std::string> slim(Tokens tokens);

}  // namespace halation::glsl
