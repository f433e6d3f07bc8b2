// From a path as a preset writes it to the file that it means.
#pragma once

#include <map>
#include <set>

#include "presets/config_file.hpp"

namespace halation {

inline constexpr std::string_view kPackExtension = ".halpack";

struct PathOptions {
  std::string root{};                              ///< What `:/` means.
  std::string home{};                              ///< What `~/` means.
  std::map<std::string, std::string> wildcards{};  ///< Named without their `$` signs.
};

/// The wildcards that RetroArch knows.
const std::vector<std::string>& wildcard_names();

/// The warning for a path that was found only under another spelling.
Diagnostic wrong_case_warning(std::string_view written);

class PathResolver {
 public:
  PathResolver(Snapshot& files, const PathOptions& options, Diagnostics& warnings)
      : files_(files), options_(options), warnings_(warnings) {}

  /// The regular file that `line`'s value names, for a line that counts as part of `holder`.
  Result<std::string> resolve(const ConfigLine& line, const std::string& holder);

  /// Every path that was tried, there or not: any of them could change the outcome.
  const std::set<std::string>& tried() const { return tried_; }

 private:
  Result<std::string> anchor(std::string path, const std::string& holder) const;
  std::string substitute(std::string_view written, const std::string& holder) const;

  Snapshot& files_;
  const PathOptions& options_;
  Diagnostics& warnings_;
  std::set<std::string> tried_;
};

}  // namespace halation
