// The one place that calls glslang.
#pragma once

#include "presets/shader_file.hpp"
#include "spirv/module.hpp"

namespace halation::glsl {

/// Has glslang build its tables of built-ins, which its first compilation would otherwise wait for.
Result<> start_up_compiler();

/// Frees those tables. No compilation may be running.
void shut_down_compiler();

/// Compiles the preprocessor's output for one stage under Vulkan 1.0's rules, unoptimised. An
/// error's line is one of `text`.
Result<spirv::Words> compile(const std::string& text, Stage stage);

/// The value of a macro that glslang defines for a shader that starts with `version_line`.
std::optional<int> compiler_macro(std::string_view version_line, Stage stage,
                                  std::string_view name);

}  // namespace halation::glsl
