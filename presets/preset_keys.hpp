// What the keys of a reference tree mean.
#pragma once

#include <unordered_set>

#include "halation/settings.hpp"
#include "presets/reference_tree.hpp"

namespace halation {

struct PresetKeys {
  std::vector<Pass> passes;  ///< Without what only their shaders can say.
  std::vector<Texture> textures;
  std::unordered_set<const ConfigLine*> used;  ///< The entries that had a say.
};

Result<PresetKeys> read_keys(const ReferenceTree& tree, PathResolver& paths, Diagnostics& warnings);

/// Reads `hdr_mode`, in which later layers win. A parameter of that name takes the key for itself.
HdrMode read_hdr_mode(const ReferenceTree& tree, const std::vector<Parameter>& parameters,
                      PresetKeys& keys, Diagnostics& warnings);

/// Gives `parameters` the tree's values. Returns, for each, the entry that set it or null.
Result<std::vector<const ConfigLine*>> apply_values(const ReferenceTree& tree,
                                                    std::vector<Parameter>& parameters,
                                                    Diagnostics& warnings);

}  // namespace halation
