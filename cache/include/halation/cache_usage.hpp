// Statistics on the contents of the caches.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace halation {

/// Describes the contents of one read-only system cache.
struct SystemCacheUsage {
  std::string folder{};
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
  /// The damaged entries that `cache_verify` found. They are not removed.
  std::uint64_t damaged = 0;
};

/// Describes the contents of the writable cache folder. `system` has an element for each read-only
/// cache that exists.
struct CacheUsage {
  std::string folder{};
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
  std::uint64_t capacity = 0;
  std::uint64_t damaged = 0;  ///< The damaged entries that `cache_verify` removed.
  std::uint64_t pruned = 0;   ///< The entries that `cache_prune` removed.
  std::vector<SystemCacheUsage> system{};
};

}  // namespace halation
