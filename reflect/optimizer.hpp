// What SPIRV-Tools does for us. A build without it has optimizer_absent.cpp instead.
#pragma once

#include "spirv/editor.hpp"

namespace halation::reflect {

/// Replaces each specialisation constant with its default, since no preset can set one. Array
/// lengths that depend on one become plain constants.
Result<spirv::Words> freeze_specialization_constants(const spirv::Words& words);

/// Returns a text such as "SPIRV-Tools v2023.1".
std::string optimizer_version();

}  // namespace halation::reflect
