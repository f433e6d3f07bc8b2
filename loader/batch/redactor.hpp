#pragma once

#include <set>

#include "loader/open/opener.hpp"

namespace halation::loader {

/// Keeps private files out of a report, since a stranger's shader may include any file of the
/// machine that checks it. A file on the machine's disk is private unless it is named as shader
/// sources are, or is below one of the given paths and not hidden. Links are followed first.
class Redactor {
 public:
  /// `opener` and `options` must outlive this.
  Redactor(Opener& opener, const OpenOptions& options, const std::vector<std::string>& given_paths);

  /// Redacts what was found in the preset at `path`. `preset` is null if it did not open.
  void redact(Diagnostics& diagnostics, const std::string& path, const Preset* preset);

 private:
  bool is_private(const std::string& path);
  bool reads_private_file(const std::string& path, const Preset* preset);

  Opener& opener_;
  const OpenOptions& options_;
  std::set<std::string, std::less<>> folders_;
};

}  // namespace halation::loader
