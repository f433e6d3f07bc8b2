#pragma once

#include <set>

#include "cli/recording_files.hpp"

namespace halation::cli {

/// Keeps private files out of a report, since a stranger's shader may include any file of the
/// machine that checks it. A file is private unless it is named as shader sources are, or is below
/// one of the given paths and not hidden. Links are followed first.
class Redactor {
 public:
  /// `files` is what the check reads through, and must outlive this.
  Redactor(const RecordingFiles& files, const std::vector<std::string>& given_paths);

  void redact(Diagnostic& diagnostic);

 private:
  bool is_private(const std::string& path) const;
  void load_new_private_files();

  const RecordingFiles& files_;
  std::set<std::string, std::less<>> folders_;
  std::size_t reads_seen_ = 0;
  std::string private_text_;
};

}  // namespace halation::cli
