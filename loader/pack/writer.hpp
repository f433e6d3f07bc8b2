#pragma once

#include "cache/container.hpp"
#include "loader/pack/sections.hpp"
#include "loader/programs/program_store.hpp"

namespace halation::loader {

/// Collects presets into a pack.
class PackWriter {
 public:
  /// Adds a preset whose programs `programs` has built, for all of its targets, without an error.
  /// The audience of `programs` must be Audience::Pack.
  Result<> add(const std::string& name, const Preset& preset, const ProgramStore& programs);

  void add_extra(const std::string& name, const Digest& key, std::string_view bytes) {
    sections_.extras[name][key] = container_.add(bytes);
  }

  /// Returns the bytes of the file.
  Result<std::string> finish();

 private:
  Result<std::uint32_t> add_program(const Preset& preset, std::size_t pass, AnyTarget target,
                                    const ProgramStore& programs);
  std::uint32_t add_record(const PackedProgram& packed);

  cache::ContainerWriter container_;
  std::vector<PackEntry> catalog_;
  Sections sections_;
  std::map<std::string, std::uint32_t> texture_blobs_;
};

}  // namespace halation::loader
