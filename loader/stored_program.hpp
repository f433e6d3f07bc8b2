#pragma once

#include <memory>

#include "reflect/interface.hpp"
#include "targets/target_program.hpp"

namespace halation::loader {

/// A variant of a shader, compiled for one target. The cache and packs hold these.
struct StoredProgram {
  targets::AnyProgram program;
  reflect::ShaderInterface shader_interface;
};

using ProgramResult = Result<std::shared_ptr<const StoredProgram>>;

/// An outline says what a program reads, and has no code. A chain that bakes may never need the
/// code.
inline bool is_outline(const targets::AnyProgram& program) { return program.vertex.code.empty(); }

/// Returns whether a program from untrusted bytes is within the limits that the runtime relies on.
bool is_well_formed(const StoredProgram& stored);

}  // namespace halation::loader
