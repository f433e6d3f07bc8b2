#pragma once

#include "loader/programs/program_store.hpp"

namespace halation::loader {

/// Compiles one preset with the options of `programs`, for `target` or for one of its alternatives.
Result<CompiledPreset<AnyTarget>> compile_preset(ContextState& context, ProgramStore& programs,
                                                 Preset preset, AnyTarget target);

}  // namespace halation::loader
