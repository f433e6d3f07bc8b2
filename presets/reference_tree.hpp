// A preset and all that it refers to.
#pragma once

#include "presets/paths.hpp"

namespace halation {

/// One file's entries with its #includes merged in.
struct Layer {
  const TextFile* file = nullptr;
  std::vector<Location> chain{};             ///< The references that led here, nearest first.
  std::vector<const ConfigLine*> entries{};  ///< In order, duplicates too.
  std::vector<const ConfigLine*> references{};

  /// The entry that counts: the first.
  const ConfigLine* find(std::string_view key) const;
  Diagnostic with_chain(Diagnostic diagnostic) const;
};

struct ReferenceTree {
  /// In the order in which they override. The first is the root, which holds the passes.
  std::vector<Layer> layers;

  const Layer& root() const { return layers.front(); }
};

/// Parsed files, kept for as long as trees point into them. Thread-safe.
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

}  // namespace halation
