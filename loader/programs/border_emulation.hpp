// Suits a compiled preset to a device with or without border clamp.
#pragma once

#include "halation/context.hpp"

namespace halation::loader {

using SharedPreset = std::shared_ptr<const CompiledPreset<AnyTarget>>;

/// Returns a preset whose CompiledPreset::border_emulation is `border`, which is `compiled` itself
/// if nothing must change. Otherwise it may compile, as a load does.
///
/// If a pack has no such code for its target, the pass keeps its program, and the context's log
/// gets a warning.
Result<SharedPreset> with_border_emulation(const Context& context, SharedPreset compiled,
                                           std::optional<BorderEmulation> border,
                                           const std::atomic<bool>* cancel = nullptr);

}  // namespace halation::loader
