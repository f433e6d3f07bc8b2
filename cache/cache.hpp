// Bytes by key, on disk. Any number of threads and processes may share a folder.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "core/digest.hpp"
#include "core/os/os.hpp"
#include "halation/cache_usage.hpp"
#include "halation/file_system.hpp"

namespace halation {

class Cache {
 public:
  using Warn = std::function<void(const Diagnostic&)>;

  /// `folder` is the only one written to. With none, and no `system_folders`, all is a miss.
  Cache(std::string folder, const std::vector<std::string>& system_folders, std::uint64_t capacity,
        Warn warn);

  /// A damaged entry is counted, removed, and a miss.
  std::optional<std::string> get(const Digest& key);
  /// Cheaper than `get`, and may be wrong about a damaged entry.
  bool seems_to_have(const Digest& key) const;
  /// Never fails the caller: the first trouble is a warning.
  void put(const Digest& key, std::string_view bytes);
  bool is_writable() const { return !folder_.empty(); }

  /// Evicts the least recently used entries if writes may have passed the capacity.
  void trim();
  /// The same on a thread of its own, for a caller that is drawing frames.
  void trim_in_background();

  Result<CacheUsage> usage() const;
  /// Reads every entry of the writable folder, and removes the damaged ones.
  Result<CacheUsage> verify();
  Result<> clear();

  std::uint64_t damaged_count() const { return damaged_; }

 private:
  struct StoredFile {
    std::string path;
    FileStatus status;
    bool is_finished;
  };

  Result<std::vector<StoredFile>> own_files() const;
  void trim_now();

  std::shared_ptr<const FileSystem> files_;
  std::string folder_;
  std::vector<std::string> layers_;
  std::uint64_t capacity_;
  Warn warn_;
  std::atomic<std::uint64_t> damaged_ = 0;
  std::atomic<std::uint64_t> written_since_trim_ = 0;
  std::atomic<std::uint64_t> known_bytes_ = 0;
  std::atomic<bool> has_counted_ = false;
  std::atomic<bool> has_warned_ = false;
  std::atomic<bool> is_trimming_ = false;
  std::mutex trimmer_mutex_;
  std::unique_ptr<os::Thread> trimmer_;  // It comes last, so that it is joined first.
};

}  // namespace halation
