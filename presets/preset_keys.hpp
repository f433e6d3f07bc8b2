// Interprets the keys of a reference tree as passes, textures and parameter values.
#pragma once

#include <unordered_set>

#include "halation/settings.hpp"
#include "presets/reference_tree.hpp"

namespace halation::presets {

struct PresetKeys {
  std::vector<Pass> passes;  ///< These lack the fields that come from the shaders' pragmas.
  std::vector<Texture> textures;
  std::unordered_set<const ConfigLine*> used;  ///< The entries that were read.
};

/// A pack's passes have no keys, so one pass stands for them. Its path is that of the pack's entry.
Result<PresetKeys> read_keys(const ReferenceTree& tree, PathResolver& paths, Diagnostics& warnings);

/// Reads `hdr_mode`, for which later layers win. If a parameter or a texture has that name, the key
/// sets that instead.
HdrMode read_hdr_mode(const ReferenceTree& tree, const std::vector<Parameter>& parameters,
                      PresetKeys& keys, Diagnostics& warnings);

/// Sets `parameters` to the tree's values. Returns, for each one, the entry that set it or null.
Result<std::vector<const ConfigLine*>> apply_values(const ReferenceTree& tree,
                                                    std::vector<Parameter>& parameters,
                                                    Diagnostics& warnings);

}  // namespace halation::presets
