#pragma once

#include <memory>

#include "core/files/text_file.hpp"
#include "core/tasks/memo.hpp"

namespace halation {

/// Reads a regular file of at most `limit` bytes, or says why not.
Result<std::string> read_file(const FileSystem& files, const std::string& path, std::size_t limit);

/// The files as one load sees them: each is asked for once, so all steps agree. A failure of the
/// system is not remembered. Thread-safe.
class Snapshot {
 public:
  explicit Snapshot(std::shared_ptr<const FileSystem> files) : files_(std::move(files)) {}

  const std::shared_ptr<const FileSystem>& files() const { return files_; }
  const FileStatus& status(const std::string& path);
  const Result<TextFile>& text(const std::string& path);

  /// What `text(path)->digest` would be, without keeping the text: fresh memory costs a warm load
  /// more than reading does. If the file changes before its text is asked for, that is an error.
  std::optional<Digest> digest(const std::string& path);

  /// Returns the one path that differs from a missing `path` only in letter case or encoding, and
  /// otherwise `path` itself. Fails only if the system has no resources left to search with.
  Result<std::string> find_file(const std::string& path);

  /// Returns `path` with its symbolic links followed, or unchanged if they cannot be.
  const std::string& real_path(const std::string& path);

  /// Why `path` is no file to read, with a guess at what was meant.
  Diagnostic explain_absence(const std::string& path);

  /// Whether `later` sees something else at `path`: other content if it was read as text here,
  /// and otherwise another size or time.
  bool differs(Snapshot& later, const std::string& path);

 private:
  struct Listing {
    std::vector<std::string> names;
    std::unordered_multimap<std::string, std::size_t> by_folded_name;
  };

  const Result<Listing>& list(const std::string& folder);

  std::shared_ptr<const FileSystem> files_;
  Memo<std::string, FileStatus> statuses_;
  Memo<std::string, Result<TextFile>> texts_;
  Memo<std::string, Result<Digest>> digests_;
  Memo<std::string, Result<Listing>> listings_;
  Memo<std::string, std::string> real_paths_;
};

}  // namespace halation
