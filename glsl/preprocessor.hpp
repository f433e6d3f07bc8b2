// GLSL's preprocessor, over cached tokens. glslang is given only its output, which has no macro
// left to expand, so the limits are checked on exactly the code that is compiled.
#pragma once

#include <array>
#include <functional>

#include "glsl/macros.hpp"
#include "glsl/tokens.hpp"

namespace halation::glsl {

/// RetroArch defines these macros for every shader.
inline constexpr std::string_view kRetroArchMacros =
    "#define _HAS_ORIGINALASPECT_UNIFORMS\n"
    "#define _HAS_FRAMETIME_UNIFORMS\n"
    "#define _HAS_SENSOR_UNIFORMS\n"
    "#define _HAS_SWAPCOUNT_UNIFORM\n";

/// Gives the value of a macro that the compiler defines by itself, such as an extension's name.
using CompilerMacros = std::function<std::optional<int>(std::string_view version_line, Stage stage,
                                                        std::string_view name)>;

/// Marks the index in a stage's tokens at which a new line of the author's source starts.
struct LineStart {
  std::size_t index = 0;
  Token origin;
};

struct PreprocessedStage {
  std::vector<Token> tokens;
  std::vector<LineStart> lines;
  Macros macros;  ///< Owns the text of the tokens that the preprocessor made.
};

/// Preprocesses both stages, and returns them indexed by Stage. It fails if either exceeds the
/// limits on nesting or on the sizes of values.
Result<std::array<PreprocessedStage, 2>> preprocess(const presets::ShaderSource& source,
                                                    const LexedShader& lexed,
                                                    const CompilerMacros& compiler_macros);

/// Returns a stage as text. For each line, it adds to `origins` the token in the author's source
/// that the line starts at.
std::string print(const PreprocessedStage& stage, std::vector<Token>& origins);

}  // namespace halation::glsl
