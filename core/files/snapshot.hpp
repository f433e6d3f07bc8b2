#pragma once

#include <memory>

#include "core/files/name_index.hpp"
#include "core/files/text_file.hpp"
#include "core/tasks/memo.hpp"

namespace halation {

/// Reads a regular file of at most `limit` bytes, or returns an error that says why it cannot.
Result<std::string> read_file(const FileSystem& files, const std::string& path, std::size_t limit);

enum class Comparing {
  Contents,
  StatusFirst,  ///< A file that has kept its size and its time is not read.
};

/// Caches the file system for one load: every answer is remembered, so that all steps see the same
/// files. A system failure is not cached. Thread-safe.
class Snapshot {
 public:
  /// Any file may name the network shares that hold `host_folders`.
  explicit Snapshot(std::shared_ptr<const FileSystem> files,
                    std::vector<std::string> host_folders = {});

  const std::shared_ptr<const FileSystem>& files() const { return files_; }
  const FileStatus& status(const std::string& path);

  /// Pass the `bytes` that `digest` gave, and the file is not read again.
  const Result<TextFile>& text(const std::string& path, std::optional<std::string> bytes = {});

  /// Returns what `text(path)->digest` would be, without decoding or keeping the text: in a warm
  /// load, those cost more than reading does. If the file then changes, a later `text` fails.
  /// If this call has to read the file, it leaves what it read in `*bytes`.
  const Result<Digest>& digest(const std::string& path,
                               std::optional<std::string>* bytes = nullptr);

  /// Returns the file's true path if `path` differs from it only in letter case or encoding, and
  /// otherwise `path` itself. Fails only if the system has no resources left to search with.
  Result<std::string> find_file(const std::string& path);

  /// Returns `path` with its symbolic links followed, or unchanged if they cannot be.
  const std::string& real_path(const std::string& path);

  /// Fails if `path`, which is written in the file `holder`, is on a network share that neither
  /// holds that file nor was named by the host. Call this before anything else with such a path.
  Result<> check_named_by(const std::string& holder, const std::string& path);

  /// Returns an error that says why `path` cannot be read as a file, with a guess at what was
  /// meant.
  Diagnostic unreadable_error(const std::string& path);

  /// Returns whether `path` differs between this snapshot and `later`. It compares contents if the
  /// file was read as text here, and otherwise sizes and times.
  bool differs(Snapshot& later, const std::string& path, Comparing comparing);

 private:
  struct Listing {
    std::vector<std::string> names;
    std::unordered_multimap<std::string, std::size_t> by_folded_name;
  };

  std::string true_spelling(const std::string& path);
  Result<std::string> read_text_file(const std::string& path);
  const Result<Listing>& list(const std::string& folder);

  std::shared_ptr<const FileSystem> files_;
  std::vector<std::string> host_folders_;
  std::int64_t taken_at_;  // In nanoseconds since 1970.
  Memo<std::string, FileStatus> statuses_;
  Memo<std::string, Result<TextFile>> texts_;
  Memo<std::string, Result<Digest>> digests_;
  Memo<std::string, Result<Listing>> listings_;
  Memo<std::string, NameIndex> name_indices_;
  Memo<std::string, std::string> real_paths_;
};

}  // namespace halation
