#pragma once

#include "core/stage.hpp"
#include "halation/result.hpp"

namespace halation::glsl {

/// Returns the errors in the preprocessor's output for one stage, with the lines of `text`. Only
/// the first of a line is kept, since the others usually follow from it.
Diagnostics all_errors(std::string text, Stage stage);

}  // namespace halation::glsl
