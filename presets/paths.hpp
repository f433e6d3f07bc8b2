// Resolves a path that is written in a preset to the file that it names.
#pragma once

#include <map>
#include <set>

#include "presets/config_file.hpp"

namespace halation::presets {

inline constexpr std::string_view kPackExtension = ".halpack";

struct PathOptions {
  std::string root{};                              ///< The folder that `:/` means.
  std::string home{};                              ///< The folder that `~/` means.
  std::map<std::string, std::string> wildcards{};  ///< Named without their `$` signs.
};

/// Returns the names of the wildcards that RetroArch knows.
const std::vector<std::string>& wildcard_names();

/// Returns the warning for a path that was found only in another letter case or encoding.
Diagnostic wrong_case_warning(std::string_view written);

/// A path may go on into a pack, as "all.halpack/crt.slangp" does.
struct PathInPack {
  std::string file;
  std::string entry;  ///< It is empty if the path ends at the pack.
};

/// Returns nothing unless one of the path's components is a pack's file.
std::optional<PathInPack> split_at_pack(Snapshot& files, const std::string& path);

class PathResolver {
 public:
  PathResolver(Snapshot& files, const PathOptions& options, Diagnostics& warnings)
      : files_(files), options_(options), warnings_(warnings) {}

  /// Returns the regular file that `line`'s value names. Relative paths start from the folder of
  /// the file `holder`.
  Result<std::string> resolve(const ConfigLine& line, const std::string& holder);

  /// Does the same for a #reference, whose path may go on into a pack.
  Result<std::string> resolve_reference(const ConfigLine& line, const std::string& holder);

  Snapshot& files() const { return files_; }
  /// Returns every path that was tried, whether or not it exists. A change to any of them could
  /// change the outcome.
  const std::set<std::string>& tried() const { return tried_; }

 private:
  Result<std::string> anchor(std::string path, const std::string& holder) const;
  std::string substitute(std::string_view written, const std::string& holder) const;

  Snapshot& files_;
  const PathOptions& options_;
  Diagnostics& warnings_;
  std::set<std::string> tried_;
};

}  // namespace halation::presets
