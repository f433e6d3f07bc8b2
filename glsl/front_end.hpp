// Turns a shader's source into a SPIR-V module for each stage.
#pragma once

#include <array>

#include "glsl/tokens.hpp"
#include "spirv/module.hpp"

namespace halation {

/// What glslang will be given for each stage, indexed by Stage.
struct PreparedShader {
  const ShaderSource* source = nullptr;
  std::array<std::string, 2> texts{};
  bool is_slimmed = false;
  /// For whole sources, a token of the author's for each line of `texts`.
  std::array<std::vector<glsl::Token>, 2> origins{};
};

/// Shares tokens and compiled stages between shaders. Thread-safe, but only for use on Workers.
class FrontEnd {
 public:
  /// Preprocesses the shader, holds it to the limits, and slims it if asked to. As a rule it does
  /// not wait for glslang.
  Result<PreparedShader> prepare(const ShaderSource& source, bool slim);

  /// Equal texts are compiled once.
  const Result<spirv::Words>& compile(const std::string& text, Stage stage);

  /// Returns both modules, indexed by Stage. Errors point at the author's lines. If slim text does
  /// not compile, `shader` becomes whole.
  Result<std::array<spirv::Words, 2>> compile(PreparedShader& shader);

 private:
  Diagnostic explain(const PreparedShader& shader, Stage stage, Diagnostic failure);

  glsl::TokenCache tokens_;
  Memo<Digest, Result<spirv::Words>> stages_;
};

/// Gives a diagnostic that is `about` a name its place in `source`.
Diagnostic locate(const ShaderSource& source, Diagnostic diagnostic);

}  // namespace halation
