// GLSL's preprocessor, over cached tokens. It feeds the slimmer, and it sees a shader's true size
// before glslang does.
#pragma once

#include <array>
#include <functional>

#include "reflect/glsl/macros.hpp"

namespace halation::glsl {

/// What RetroArch defines for every shader.
inline constexpr std::string_view kRetroArchMacros =
    "#define _HAS_ORIGINALASPECT_UNIFORMS\n"
    "#define _HAS_FRAMETIME_UNIFORMS\n"
    "#define _HAS_SENSOR_UNIFORMS\n";

/// The value of a macro that the compiler defines by itself, such as an extension's name.
using CompilerMacros = std::function<std::optional<int>(Stage stage, std::string_view name)>;

struct PreprocessedStage {
  /// Directives that the compiler must see are single tokens. Nothing if the code is malformed.
  std::optional<std::vector<Token>> tokens;
  Macros macros;  ///< Holds the text of pasted tokens.
};

/// Both stages, indexed by Stage. Fails only for a shader that glslang must not see.
Result<std::array<PreprocessedStage, 2>> preprocess(const ShaderSource& source,
                                                    const LexedShader& lexed,
                                                    const CompilerMacros& compiler_macros);

}  // namespace halation::glsl
