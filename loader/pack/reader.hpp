// Opens packs. It needs neither the compilers nor the cache of programs.
#pragma once

#include <map>

#include "cache/container.hpp"
#include "halation/context.hpp"
#include "loader/pack/sections.hpp"

namespace halation::loader {

/// The file that a pack was read from. A pack from memory has an empty path.
struct PackFile {
  std::string path{};
  FileStatus status{};
  std::shared_ptr<const FileSystem> files{};
};

/// A pack whose checksum and catalog have been read.
class PackReader {
 public:
  static Result<PackReader> open(std::string bytes, PackFile file = {});

  std::vector<std::string> entries() const;

  /// Opens one preset. `entry` may be empty if the pack holds only one.
  Result<Preset> preset(const std::string& entry, std::uint64_t budget) const;

  Result<PackSizes> sizes() const;

 private:
  Result<PackedPreset> read_preset(const PackEntry& entry) const;

  PackFile file_;
  std::shared_ptr<const cache::Container> container_;
  std::vector<PackEntry> catalog_;
  std::shared_ptr<const Sections> sections_ = std::make_shared<const Sections>();
};

}  // namespace halation::loader
