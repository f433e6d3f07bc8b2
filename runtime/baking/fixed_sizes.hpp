#pragma once

#include "halation/context.hpp"

namespace halation::runtime {

/// Compiles as `Context::compile` does, and also bakes the sizes of an upright frame. The programs
/// are wrong for any other sizes, so they are not cached.
Result<CompiledPreset<AnyTarget>> compile_for_sizes(const Context& context, const Preset& preset,
                                                    AnyTarget target, const CompileOptions& options,
                                                    Size input, Size viewport);

}  // namespace halation::runtime
