#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "halation/file_system.hpp"

namespace halation::cli {

/// The local file system, with a record of every path that was accessed. `--watch` and `--depfile`
/// use it because, unlike `dependencies`, it also covers presets that fail to load.
class RecordingFiles final : public FileSystem {
 public:
  struct Visit {
    FileStatus status;      ///< The path's status when it was first accessed.
    bool was_read = false;  ///< The file was read, or the folder was listed.
  };

  /// A search of folders for the command's inputs.
  struct Search {
    std::function<std::vector<std::string>()> run;
    std::vector<std::string> found;
  };

  FileStatus status(const std::string& path) const override;
  Result<std::string> read(const std::string& path) const override;
  Result<std::vector<std::string>> list(const std::string& folder) const override;
  std::string absolute(const std::string& path) const override;
  std::string canonical(const std::string& path) const override;

  /// Records `path` as if it had been read.
  void note_read(const std::string& path) const;
  std::map<std::string, Visit> visits() const;

  /// Records a search, with what it finds now. `run` must stay callable as long as this lives.
  void note_search(std::function<std::vector<std::string>()> run);
  const std::vector<Search>& searches() const { return searches_; }

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::string, Visit> visits_;
  std::vector<Search> searches_;
};

}  // namespace halation::cli
