// Opens packs. It needs neither the compilers nor the cache of programs.
#pragma once

#include <map>

#include "cache/container.hpp"
#include "halation/context.hpp"
#include "loader/pack/sections.hpp"

namespace halation::loader {

/// How a pack's preset was reached on the file system. A pack from memory has none of this.
struct PackText {
  std::string entry_path{};  ///< Such as "/shaders/all.halpack/crt.slangp".
  /// It has the pack's file, and any text presets that led there.
  std::shared_ptr<const PresetOrigin> origin{};
};

/// A pack whose checksum and catalog have been read.
class PackReader {
 public:
  static Result<PackReader> open(std::string bytes, std::string file = {});

  std::vector<std::string> entries() const;

  /// Opens one preset. `entry` may be empty if the pack holds only one.
  Result<Preset> preset(const std::string& entry, std::uint64_t budget, PackText text = {}) const;
  /// Returns the name that `entries` has for the preset which `entry` chooses.
  Result<std::string> full_name(const std::string& entry) const;

  Result<PackSizes> sizes() const;

 private:
  Result<PackedPreset> read_preset(const PackEntry& entry) const;

  std::string file_;  // It is empty for a pack from memory.
  std::shared_ptr<const cache::Container> container_;
  std::vector<PackEntry> catalog_;
  std::shared_ptr<const Sections> sections_ = std::make_shared<const Sections>();
};

}  // namespace halation::loader
