// Splits one .slang file or include at the directives that RetroArch handles before the GLSL
// compiler runs.
#pragma once

#include "core/files/snapshot.hpp"
#include "core/stage.hpp"
#include "halation/settings.hpp"

namespace halation::presets {

struct ParameterDeclaration {
  Parameter parameter;
  int line = 0;
};

/// Holds a run of lines for the compiler, and the directive that follows them.
struct FileChunk {
  enum class Directive { None, Include, OptionalInclude, Stage, Name, Format };

  const TextFile* file = nullptr;
  std::string_view text{};
  int first_line = 1;
  std::vector<ParameterDeclaration> parameters{};

  Directive directive = Directive::None;
  std::string argument{};  ///< An include's path keeps its original bytes, even if not UTF-8.
  int directive_line = 0;

  Diagnostic at_directive(Diagnostic diagnostic) const {
    return file->at(directive_line, std::move(diagnostic));
  }
};

struct ShaderFile {
  const TextFile* file = nullptr;
  std::vector<FileChunk> chunks;
  Diagnostics warnings;
  int skipped_include = 0;  ///< The first line whose #include is not spelt as RetroArch wants.
};

/// Returns the error for an #include that RetroArch does not expand.
Diagnostic misplaced_include();

/// Splits a file into chunks. The result points into `file`.
Result<ShaderFile> scan_shader_file(const TextFile& file);

/// Returns every malformed directive of a file, where `scan_shader_file` gives only the first.
Diagnostics directive_errors(const TextFile& file);

}  // namespace halation::presets
