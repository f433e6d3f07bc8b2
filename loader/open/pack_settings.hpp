// A simple preset may refer to a pack's entry, and so keep a user's values for it.
#pragma once

#include "halation/preset.hpp"
#include "presets/reference_tree.hpp"

namespace halation::loader {

/// Returns `packed` with the settings of a tree whose root is the pack's entry. `lint` adds a
/// warning for each key that has no effect.
Result<Preset> with_settings(Preset packed, const presets::ReferenceTree& tree,
                             Diagnostics& warnings, bool lint);

/// Places an error on the #reference that leads to the pack.
Diagnostic at_reference(const presets::ReferenceTree& tree, Diagnostic cause);

}  // namespace halation::loader
