// GLSL's preprocessor, over cached tokens. glslang is given only its output, which has no macro
// left to expand, so the limits are checked on exactly the code that is compiled.
#pragma once

#include <array>
#include <functional>

#include "glsl/macros.hpp"
#include "glsl/tokens.hpp"

namespace halation::glsl {

/// What RetroArch defines for every shader.
inline constexpr std::string_view kRetroArchMacros =
    "#define _HAS_ORIGINALASPECT_UNIFORMS\n"
    "#define _HAS_FRAMETIME_UNIFORMS\n"
    "#define _HAS_SENSOR_UNIFORMS\n";

/// Gives the value of a macro that the compiler defines by itself, such as an extension's name.
using CompilerMacros = std::function<std::optional<int>(std::string_view version_line, Stage stage,
                                                        std::string_view name)>;

/// The place in a stage's tokens from which they come from a new line of the author's.
struct LineStart {
  std::size_t index = 0;
  Token origin;
};

struct PreprocessedStage {
  std::vector<Token> tokens;
  std::vector<LineStart> lines;
  Macros macros;  ///< Holds the text of the tokens that no file has.
};

/// Returns both stages, indexed by Stage, within the limits on nesting and on sizes of values.
Result<std::array<PreprocessedStage, 2>> preprocess(const ShaderSource& source,
                                                    const LexedShader& lexed,
                                                    const CompilerMacros& compiler_macros);

/// Returns a stage as text, and adds to `origins` a token of the author's for each of its lines.
std::string print(const PreprocessedStage& stage, std::vector<Token>& origins);

}  // namespace halation::glsl
