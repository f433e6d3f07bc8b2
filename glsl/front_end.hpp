// Turns a shader's source into a SPIR-V module for each stage.
#pragma once

#include <array>

#include "glsl/tokens.hpp"
#include "halation/spirv.hpp"

namespace halation::glsl {

/// Holds the text that glslang will be given for each stage, indexed by Stage.
struct PreparedShader {
  const presets::ShaderSource* source = nullptr;
  std::array<std::string, 2> texts{};
  bool is_slimmed = false;
  /// If the shader is not slimmed, this maps each line of `texts` to a token in the author's files.
  std::array<std::vector<Token>, 2> origins{};
};

/// Shares tokens and compiled stages between shaders. Thread-safe. Call it on a worker thread:
/// glslang recurses, and needs that thread's stack.
class FrontEnd {
 public:
  /// Preprocesses the shader, checks it against the limits, and slims it if asked to. It does not
  /// usually have to wait for glslang to start.
  Result<PreparedShader> prepare(const presets::ShaderSource& source, bool slim);

  /// Compiles one stage's text. Equal texts are compiled only once.
  const Result<spirv::Words>& compile(const PreparedShader& shader, Stage stage);

  /// Returns both modules, indexed by Stage. Errors point at the author's lines. If the slimmed
  /// text does not compile, `shader` is prepared again from the whole source, and that is compiled.
  Result<std::array<spirv::Words, 2>> compile(PreparedShader& shader);

  /// Returns all of glslang's errors in a shader that is not slimmed, at the author's lines.
  Diagnostics errors(const PreparedShader& shader);

  /// Moves a diagnostic from a line of a stage's text to the author's line. The shader must not be
  /// slimmed.
  Diagnostic locate(const PreparedShader& shader, Stage stage, Diagnostic diagnostic);

 private:
  Diagnostic explain(const PreparedShader& shader, Stage stage, Diagnostic failure,
                     const Diagnostics& others = {});

  TokenCache tokens_;
  Memo<Digest, Result<spirv::Words>> stages_;
};

}  // namespace halation::glsl
