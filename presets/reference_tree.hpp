// A preset file and all the files that it references.
#pragma once

#include "presets/paths.hpp"

namespace halation::presets {

/// Holds one file's entries, with its #includes merged in.
struct Layer {
  const TextFile* file = nullptr;
  std::vector<Location> chain{};             ///< The references that led here, nearest first.
  std::vector<const ConfigLine*> entries{};  ///< In file order, including duplicates.
  std::vector<const ConfigLine*> references{};

  /// Returns the first entry for `key`, which is the one that counts, or null if there is none.
  const ConfigLine* find(std::string_view key) const;
  Diagnostic with_chain(Diagnostic diagnostic) const;
};

struct ReferenceTree {
  /// Later layers override earlier ones. The first is the root, which holds the passes.
  std::vector<Layer> layers;
  /// This is set if the passes are in a pack. The root then has no entries, and its file has no
  /// text.
  std::optional<PathInPack> pack{};
  std::shared_ptr<const TextFile> packed_root{};

  const Layer& root() const { return layers.front(); }
};

/// Parses each file once, and keeps the results, since trees point into them. Thread-safe.
class ConfigFiles {
 public:
  explicit ConfigFiles(Snapshot& files) : files_(files) {}

  Result<const ConfigFile*> get(const std::string& path);

 private:
  Snapshot& files_;
  Memo<std::string, ConfigFile> parsed_;
};

Result<ReferenceTree> read_reference_tree(const std::string& path, ConfigFiles& files,
                                          PathResolver& paths, Diagnostics& warnings);

}  // namespace halation::presets
