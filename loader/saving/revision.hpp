// Works out the text that makes a file load as a given preset, with the fewest changes.
#pragma once

#include "loader/saving/merge.hpp"

namespace halation::loader {

/// A file's bytes, with the preset that they load as.
struct PresetText {
  std::string bytes;
  StoredPreset stored;
};

/// Each text is read back before it is returned, and is refused unless it loads as `wanted`.
struct Revision {
  /// Changes only values, texture paths and `hdr_mode`. The old file must have the wanted passes.
  Result<PresetText> with_same_passes() const;
  /// Returns a simple preset whose #reference is `written`.
  Result<PresetText> with_reference(const std::string& written) const;
  /// Returns a full preset. `spellings` has the paths to prefer where the old file has none, by a
  /// shader's path or a texture's name.
  Result<PresetText> with_own_passes(const TextByKey& spellings) const;

  const Destination& destination;
  const Preset& wanted;
  const PresetText* old = nullptr;  ///< It is null for a new file.
  /// The old file is another preset, so its entries stay only if `wanted` has a use for them.
  bool replaces_other_preset = false;
};

}  // namespace halation::loader
