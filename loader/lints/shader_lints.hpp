#pragma once

#include "loader/programs/program_store.hpp"

namespace halation::loader {

/// Finds what is wrong with each shader by itself, once for all the presets of a check.
class ShaderLints {
 public:
  explicit ShaderLints(ContextState& context) : context_(context) {}

  /// Examines the shaders of the presets that `programs` has just built.
  void examine(std::span<const Preset* const> presets, const ProgramStore& programs);

  /// Appends the findings for the shaders of a preset that was examined. Thread-safe.
  void report(const Preset& preset, Diagnostics& found) const;

 private:
  Diagnostics lint_code(const presets::ShaderSource& source) const;

  ContextState& context_;
  std::map<std::string, Diagnostics> by_path_;
};

}  // namespace halation::loader
