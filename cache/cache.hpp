// A key-value cache, made of one writable storage on top of any number of read-only ones.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <set>

#include "cache/storage.hpp"
#include "core/tasks/scheduler.hpp"
#include "halation/cache_usage.hpp"

namespace halation::cache {

/// Any number of threads and processes may share the same storage.
class Cache {
 public:
  using Warn = std::function<void(const Diagnostic&)>;

  enum class Place { Nowhere, ReadOnly, Writable };

  /// `writable` may be null. With no storage at all, every look-up is a miss.
  Cache(std::unique_ptr<Storage> writable, std::vector<std::unique_ptr<Storage>> read_only,
        std::uint64_t capacity, Warn warn, std::shared_ptr<Scheduler> scheduler);
  /// Finishes the background work, so that a short-lived process loses no entry and keeps to the
  /// capacity too.
  ~Cache();

  /// Returns an entry's bytes. A damaged entry is counted, removed if it is writable, and otherwise
  /// treated as absent.
  std::optional<std::string> get(const Digest& key);
  /// Returns which kind of storage holds an entry. It is cheaper than `get`, but does not notice
  /// damage.
  Place find(const Digest& key) const;
  bool contains(const Digest& key) const { return find(key) != Place::Nowhere; }
  /// Stores an entry. It returns no error; the first failed write is logged as a warning.
  void put(const Digest& key, std::string_view bytes);
  /// Has an idle task store an entry and then trim, for a caller that is drawing frames. `get`
  /// finds the entry at once.
  void put_in_background(const Digest& key, std::string bytes);
  bool is_writable() const { return writable_ != nullptr; }

  /// Evicts the least recently used entries if writes may have exceeded the capacity.
  void trim();
  /// Runs `trim` as an idle task, for a caller that is drawing frames.
  void trim_in_background();

  Result<CacheUsage> usage() const;
  /// Reads every entry and counts the damaged ones. It removes those of the writable storage.
  Result<CacheUsage> verify();
  /// Removes every writable entry whose key is not in `kept`.
  Result<CacheUsage> prune(const std::set<Digest>& kept);
  Result<> clear();

  std::uint64_t damaged_count() const { return damaged_; }

 private:
  Result<std::vector<Storage::Item>> writable_items() const;
  Result<> remove(const Storage::Item& item);
  void trim_now();
  void start_background_work();
  void do_background_work();

  std::vector<std::unique_ptr<Storage>> layers_;  // They are searched in this order.
  Storage* writable_;                             // If there is one, it is the first layer.
  std::uint64_t capacity_;
  Warn warn_;
  std::atomic<std::uint64_t> damaged_ = 0;
  std::atomic<std::uint64_t> written_since_trim_ = 0;
  std::atomic<std::uint64_t> known_bytes_ = 0;
  std::atomic<bool> has_counted_ = false;
  std::atomic<bool> has_warned_ = false;
  std::shared_ptr<Scheduler> scheduler_;
  std::mutex queue_mutex_;  // It guards the next two.
  std::list<std::pair<Digest, std::string>> queue_;
  bool has_worker_ = false;
  std::mutex worker_mutex_;
  Task<> worker_;
};

}  // namespace halation::cache
