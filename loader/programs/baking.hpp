// Decides which parameters become constants.
#pragma once

#include "halation/context.hpp"
#include "reflect/interface.hpp"

namespace halation::loader {

/// Fails if the options ask to bake a preset from a pack that was compiled without baking.
Result<> check_bakeable(const Preset& preset, const CompileOptions& options);

/// Says for each parameter whether it is a constant in the programs that these options give.
std::vector<bool> baked_parameters(const Preset& preset, const CompileOptions& options);

/// Returns the values of the baked parameters.
reflect::BakedValues baked_values(const Preset& preset, const CompileOptions& options);

}  // namespace halation::loader
