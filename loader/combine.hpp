// Joins two presets into one. Context::combine describes how.
#pragma once

#include "loader/context_state.hpp"

namespace halation::loader {

Result<Preset> combine(ContextState& context, const Preset& first, const Preset& second);

}  // namespace halation::loader
