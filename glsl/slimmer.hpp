#pragma once

#include "glsl/lexer.hpp"

namespace halation::glsl {

/// A preprocessed stage as text, without the functions, globals and uniform block members that
/// `main` cannot reach. What it leaves out is only what `spirv::remove_dead_code` would remove
/// afterwards, so both ways give the same module. Nothing if the stage cannot be slimmed.
std::optional<std::string> slim(Tokens tokens);

}  // namespace halation::glsl
