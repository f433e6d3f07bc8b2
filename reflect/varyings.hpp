#pragma once

#include "spirv/editor.hpp"

namespace halation {

/// A stage as it was compiled, and the copy of it that linking changes.
struct StageModule {
  spirv::Module declared;
  spirv::Editor editor;
};

/// Slang matches varyings by location and component alone, which most targets cannot. Afterwards
/// both stages have the same scalars and vectors, under the same names and qualifiers, at locations
/// from 0 up, and only those that the fragment stage reads (`used_by_fragment`). An input that
/// nothing writes reads as zero; the result names those that the author's code mentions.
Result<std::vector<std::string>> link_varyings(StageModule& vertex, StageModule& fragment,
                                               const std::vector<bool>& used_by_fragment);

}  // namespace halation
