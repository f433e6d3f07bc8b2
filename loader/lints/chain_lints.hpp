#pragma once

#include "loader/programs/program_store.hpp"

namespace halation::loader {

/// Appends what is wrong with how a preset's passes, textures and parameters fit together. The
/// preset must have sources, and `programs` must have built it.
void lint_chain(const Preset& preset, const ProgramStore& programs, Diagnostics& found);

}  // namespace halation::loader
