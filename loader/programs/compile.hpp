#pragma once

#include "loader/programs/program_store.hpp"

namespace halation::loader {

/// Compiles one preset with the options of `programs`, for `target` or for one of its alternatives.
Result<CompiledPreset<AnyTarget>> compile_preset(ContextState& context, ProgramStore& programs,
                                                 Preset preset, AnyTarget target);

/// Compiles as Context::compile does, except that a pass which reads a parameter may get an
/// outline.
Result<CompiledPreset<AnyTarget>> compile_outline(const Context& context, const Preset& preset,
                                                  AnyTarget target, const CompileOptions& options);

/// Compiles as Context::compile does, with the sizes of `selection`, which must have every pass.
Result<CompiledPreset<AnyTarget>> compile_selection(const Context& context, const Preset& preset,
                                                    AnyTarget target, const CompileOptions& options,
                                                    const PassSelection& selection);

}  // namespace halation::loader
