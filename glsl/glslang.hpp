// The one place that calls glslang.
#pragma once

#include "core/stage.hpp"
#include "halation/spirv.hpp"

namespace halation::glsl {

/// Makes glslang build its tables of built-ins, which the first compilation would otherwise wait
/// for. Slimmed shaders need smaller ones.
Result<> start_up_compiler(bool for_slimmed);

/// Names the release of glslang that is linked, as in "glslang 12.0.0". It does not start glslang.
std::string compiler_version();

/// Frees glslang's tables of built-ins. No compilation may be running.
void shut_down_compiler();

/// Compiles the preprocessor's output for one stage under Vulkan 1.0's rules, unoptimised. An
/// error's line number refers to `text`, as do the OpLine instructions of `with_lines`.
Result<spirv::Words> compile(const std::string& text, Stage stage, bool with_lines = false);

/// Returns every error that glslang finds in `text` until a syntax error stops it.
Diagnostics parse_errors(const std::string& text, Stage stage);

/// Like `compile`, but needs half as long for glslang to start. It may accept a few names that
/// `compile` keeps for extensions, so it is not for checking a shader.
Result<spirv::Words> compile_slimmed(const std::string& text, Stage stage);

/// Returns the value of a macro that glslang predefines for a shader that starts with
/// `version_line`, or nothing if there is no such macro.
std::optional<int> compiler_macro(std::string_view version_line, Stage stage,
                                  std::string_view name);

}  // namespace halation::glsl
