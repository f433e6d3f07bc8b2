#pragma once

#include "cache/container.hpp"
#include "loader/pack/sections.hpp"
#include "loader/programs/program_store.hpp"

namespace halation::loader {

/// Collects presets into a pack. It has sections only if format 1 cannot hold some target.
class PackWriter {
 public:
  /// Adds a preset whose programs `programs` has built, for all of its targets, without an error.
  Result<> add(const std::string& name, const Preset& preset, const ProgramStore& programs);

  /// Returns the bytes of the file.
  Result<std::string> finish();

 private:
  cache::ContainerWriter container_;
  std::vector<PackEntry> catalog_;
  std::vector<LaterTarget> later_targets_;
  std::map<std::string, std::uint32_t> texture_blobs_;
};

}  // namespace halation::loader
