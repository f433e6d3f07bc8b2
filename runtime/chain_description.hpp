#pragma once

#include "halation/plan.hpp"
#include "halation/preset.hpp"

namespace halation::runtime {

/// What a backend knows about a chain before its first frame. The preset's rules are already
/// applied.
struct ChainDescription {
  struct Program {
    /// The preset's own code. A plan may bring other code, which binds a part of what this does.
    std::shared_ptr<const CompiledProgram<AnyTarget>> code;
    std::uint32_t most_draws = 1;  ///< No frame draws with this program more often.
    std::string shader{};          ///< The file to name in an error. It is empty for a built-in.
  };

  /// Places a diagnostic on the pass and the shader behind a program.
  Diagnostic in_program(std::uint32_t program, Diagnostic diagnostic) const {
    if (programs[program].shader.empty()) return diagnostic;
    diagnostic.pass = static_cast<int>(program);
    diagnostic.location = {programs[program].shader};
    return diagnostic;
  }

  AnyTarget target;
  std::vector<Program> programs;                       ///< Step::program indexes these.
  std::vector<std::shared_ptr<const Image>> textures;  ///< PlannedImage::texture indexes these.
  std::size_t uniform_bytes = 0;                       ///< The size of every frame's uniform data.
  std::uint32_t timed_programs = 0;  ///< Draws are timed if their program's number is below this.
};

}  // namespace halation::runtime
