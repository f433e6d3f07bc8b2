#pragma once

#include <memory>

#include "core/digest.hpp"
#include "core/memo.hpp"
#include "halation/file_system.hpp"

namespace halation {

/// A preset or a shader source, without its byte order mark.
struct TextFile {
  std::string path;
  std::string text;
  Digest digest;
  bool had_byte_order_mark = false;

  /// Blames one of this file's lines.
  Diagnostic at(int line, Diagnostic diagnostic) const;
};

/// Reads a regular file of at most `limit` bytes, or says why not.
Result<std::string> read_file(const FileSystem& files, const std::string& path, std::size_t limit);

/// `files`, with everything outside `folders` Forbidden, wherever symbolic links lead.
std::shared_ptr<const FileSystem> confine(std::shared_ptr<const FileSystem> files,
                                          const std::vector<std::string>& folders);

/// The files as one load sees them: each is asked for once, so all steps agree. Thread-safe.
class Snapshot {
 public:
  explicit Snapshot(std::shared_ptr<const FileSystem> files) : files_(std::move(files)) {}

  const std::shared_ptr<const FileSystem>& files() const { return files_; }
  const FileStatus& status(const std::string& path);
  const Result<TextFile>& text(const std::string& path);

  /// What `text(path)->digest` would be, without keeping the text: fresh memory costs a warm load
  /// more than reading does. If the file changes before its text is asked for, that is an error.
  std::optional<Digest> digest(const std::string& path);

  /// `path` if it exists; else the one path that differs only in letter case or encoding.
  std::optional<std::string> locate(const std::string& path);

  /// Why `path` is no file to read, with a guess at what was meant.
  Diagnostic explain_absence(const std::string& path);

  /// Whether `later` sees something else at `path`: other content if it was read as text here,
  /// and otherwise another size or time.
  bool differs(Snapshot& later, const std::string& path);

 private:
  const std::vector<std::string>& list(const std::string& folder);

  std::shared_ptr<const FileSystem> files_;
  Memo<std::string, FileStatus> statuses_;
  Memo<std::string, Result<TextFile>> texts_;
  Memo<std::string, std::optional<Digest>> digests_;
  Memo<std::string, std::vector<std::string>> listings_;
};

}  // namespace halation
