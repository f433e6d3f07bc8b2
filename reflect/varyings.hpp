#pragma once

#include "reflect/locator.hpp"
#include "spirv/editor.hpp"

namespace halation::reflect {

/// Rewrites both stages so that their varyings match exactly. Slang matches them by location and
/// component alone, which most targets cannot do. Afterwards both stages have the same scalars and
/// vectors, with the same names and qualifiers, at locations from 0 up, and only those that the
/// fragment stage reads (`used_by_fragment`). An input that nothing writes reads as zero. Returns
/// the names of such inputs, if the fragment code refers to them.
Result<std::vector<std::string>> link_varyings(spirv::Editor& vertex, spirv::Editor& fragment,
                                               const std::vector<bool>& used_by_fragment,
                                               const Locator& locator);

}  // namespace halation::reflect
