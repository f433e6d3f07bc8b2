// Joins a preset with its programs.
#pragma once

#include "loader/programs/program_store.hpp"
#include "reflect/name_resolver.hpp"

namespace halation::loader {

/// Resolves the names of one pass.
Result<CompiledPass<AnyTarget>> assemble_one(const Preset& preset, std::uint32_t pass,
                                             AnyTarget target, const ProgramStore& programs,
                                             const reflect::NameResolver& resolver,
                                             Diagnostics& warnings);

/// Resolves every pass's names. Adds all errors and warnings to `diagnostics`, and returns nothing
/// if there was an error. The result's `preset`, `baked` and `images` are left to the caller. With
/// `lenient`, a texture that only a preset could supply is a warning, which suits a lone shader.
std::optional<CompiledPreset<AnyTarget>> assemble(const Preset& preset, AnyTarget target,
                                                  const ProgramStore& programs,
                                                  Diagnostics& diagnostics, bool lenient = false);

}  // namespace halation::loader
