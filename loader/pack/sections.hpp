// What a pack holds beyond format 1. It lies in the blob after the catalog, which readers of the
// first release never look at. docs/pack-format.md gives the grammar.
#pragma once

#include "loader/pack/format_v1.hpp"

namespace halation::loader {

/// One preset's code for a target whose language has no number in format 1.
struct LaterTarget {
  std::string entry;
  PackedTarget packed;
};

inline bool is_in_format_1(AnyTarget target) { return target.language <= Language::Msl; }

std::string encode_sections(const std::vector<LaterTarget>& targets);

/// Returns nothing for bytes that do not follow the grammar. It skips the sections and the targets
/// that this release does not know.
std::optional<std::vector<LaterTarget>> decode_sections(std::string_view bytes);

}  // namespace halation::loader
