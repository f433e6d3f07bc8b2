#pragma once

#include <span>

#include "halation/context.hpp"

namespace halation::loader {

/// Compiles a preset of no passes, which has only the copy program. It takes the first of `targets`
/// for which that program is cached, or else the first of all.
Result<CompiledPreset<AnyTarget>> compile_copy_program(const Context& context,
                                                       std::span<const AnyTarget> targets,
                                                       const std::atomic<bool>& is_cancelled);

}  // namespace halation::loader
