// Joins a preset with its programs.
#pragma once

#include "loader/programs/program_store.hpp"

namespace halation {

/// Resolves every pass's names. Adds all errors and warnings to `diagnostics`, and returns nothing
/// if there was an error. The result's `preset`, `baked` and `images` are left to the caller.
/// `lenient` lets a lone shader ask for what only a preset could give it.
std::optional<CompiledPreset<AnyTarget>> assemble(const Preset& preset, AnyTarget target,
                                                  const ProgramStore& programs,
                                                  Diagnostics& diagnostics, bool lenient = false);

}  // namespace halation
