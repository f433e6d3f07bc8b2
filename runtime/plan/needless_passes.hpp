// Finds the passes that a layout can do without. `graph` is that of `passes`.
#pragma once

#include "runtime/plan/layout.hpp"

namespace halation::runtime {

/// Leaves out the passes that nobody reads. One with feedback always runs, since a new value may
/// bring its reader back, and its earlier frames could not be drawn then.
void skip_unread_passes(const ChainGraph& graph, std::span<PassLayout> layouts);

/// Leaves out the passes that copy an image exactly to another of the same kind.
void skip_copies(std::span<const CompiledPass<AnyTarget>> passes, const Preset& preset,
                 const ChainOptions& options, std::span<PassLayout> layouts);

/// Gives a pass an image of its own if it changes less often than one of its readers, so that the
/// RedrawFilter finds its picture still there. Unless `has_repeats`, the input always changes.
void keep_steady_outputs(std::span<const CompiledPass<AnyTarget>> passes, const ChainGraph& graph,
                         bool has_repeats, std::span<PassLayout> layouts);

}  // namespace halation::runtime
