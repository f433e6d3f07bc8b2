#pragma once

#include "loader/programs/program_store.hpp"

namespace halation::loader {

/// Compiles one preset with the options of `programs`, for `target` or for one of its alternatives.
Result<CompiledPreset<AnyTarget>> compile_preset(ContextState& context, ProgramStore& programs,
                                                 Preset preset, AnyTarget target);

/// Compiles a preset of no passes, which has only the copy program.
Result<CompiledPreset<AnyTarget>> compile_copy_program(ContextState& context, AnyTarget target,
                                                       const CompileOptions& options);

}  // namespace halation::loader
