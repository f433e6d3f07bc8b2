// The features that some versions of a target lack, and that no rewrite makes up for.
#pragma once

#include "halation/program.hpp"
#include "reflect/locator.hpp"
#include "spirv/editor.hpp"

namespace halation::targets {

/// Fails if the module uses a feature that `target` lacks. SPIRV-Cross would write some of it
/// without complaint, or ask for an extension, which would only move the failure to the user's
/// machine.
Result<> check_features(const spirv::Editor& module, AnyTarget target,
                        const reflect::Locator& locator);

}  // namespace halation::targets
