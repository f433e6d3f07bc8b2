#pragma once

#include "presets/preset_keys.hpp"

namespace halation::presets {

/// Returns a warning if a parameter's value is outside its range.
std::optional<Diagnostic> check_range(const Parameter& parameter);

/// Warns of mistakes that do not stop a preset from loading, but are unlikely to be what the author
/// meant. `setters` is what `apply_values` returned for `parameters`.
void lint_preset(const ReferenceTree& tree, const PresetKeys& keys,
                 const std::vector<Parameter>& parameters,
                 const std::vector<const ConfigLine*>& setters, Diagnostics& warnings);

}  // namespace halation::presets
