// The checks on parameters that presets and chains share.
#pragma once

#include "halation/preset.hpp"

namespace halation::loader {

/// Returns the error for a name that no shader of the preset declares, with a suggestion.
Diagnostic unknown_parameter(const Preset& preset, std::string_view name);

Result<> check_parameter_value(std::string_view name, float value);

/// Returns the indices of the parameters that a pass reads.
std::vector<std::uint32_t> parameters_read_by(const CompiledPass<AnyTarget>& pass);

/// Says for each of the preset's parameters whether any pass reads it.
std::vector<bool> used_parameters(const CompiledPreset<AnyTarget>& compiled);

}  // namespace halation::loader
