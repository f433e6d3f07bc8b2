// Where a cache keeps its entries. A platform without a disk supplies another implementation.
#pragma once

#include <memory>
#include <optional>

#include "core/digest.hpp"
#include "halation/result.hpp"

namespace halation::cache {

/// Returns the name under which the entry for `key` is stored.
inline std::string entry_name(const Digest& key) { return key.hex() + ".halation-cache"; }

/// Holds bytes by name, and knows nothing of what they mean. Calls come from several threads at
/// once, and other processes may change the same storage meanwhile.
class Storage {
 public:
  struct Content {
    std::string bytes;
    std::int64_t age = 0;  ///< The nanoseconds since it was last used.
  };

  struct Item {
    std::string name;
    std::uint64_t size = 0;
    std::int64_t age = 0;
    bool is_finished = true;  ///< If not, a writer is still at work on it, or was killed.
  };

  virtual ~Storage() = default;

  /// Returns the storage's location, for messages and statistics.
  virtual const std::string& location() const = 0;

  virtual bool contains(const std::string& name) const = 0;
  virtual std::optional<Content> read(const std::string& name) const = 0;
  /// Lists the cache's entries, and omits any other files in the same location.
  virtual Result<std::vector<Item>> list() const = 0;

  /// Writes atomically: a reader must see either the old bytes or all of the new ones.
  virtual Result<> write(const std::string& name, std::string_view bytes) = 0;
  /// Sets an entry's age to 0.
  virtual void mark_used(const std::string& name) = 0;
  /// Returns whether the entry is gone afterwards.
  virtual bool remove(const std::string& name) = 0;
};

/// Returns storage in a folder on the local disk. The first write creates the folder.
std::unique_ptr<Storage> folder_storage(const std::string& folder);

}  // namespace halation::cache
