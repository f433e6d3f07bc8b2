// What a pack's blobs hold. Any change here is a new format version: see docs/caches-and-packs.md.
#pragma once

#include "cache/container.hpp"
#include "loader/programs/program_store.hpp"

namespace halation {

struct PackEntry {
  std::string name;
  std::uint32_t blob = 0;
};

struct PackedTarget {
  AnyTarget target;
  std::vector<std::uint32_t> programs;  ///< A blob for each pass, then one for the copy shader.
};

struct PackedPreset {
  std::vector<Pass> passes;
  std::vector<Texture> textures;
  std::vector<Parameter> parameters;
  /// Names of parameters. An item with a blank, which no name has, is a `key = value` instead.
  std::vector<std::string> baked;
  std::vector<std::uint32_t> texture_files;  ///< A blob for each texture.
  std::vector<PackedTarget> targets;
};

/// One preset of an open pack.
struct PackedSource {
  std::shared_ptr<const Container> container;
  PackedPreset record;

  ProgramResult program(const std::string& shader, AnyTarget target) const;
  /// The blob of the texture at `path`.
  Result<std::uint32_t> texture(const std::string& path) const;
};

/// A pack whose checksum and catalog have been read.
struct OpenPack {
  static Result<OpenPack> of(std::string bytes);

  /// Becomes the `origin` of one of its presets.
  Result<Preset> preset(const std::string& entry, std::uint64_t budget, PresetOrigin& origin) const;

  std::shared_ptr<const Container> container;
  std::vector<PackEntry> catalog;
};

class PackWriter {
 public:
  /// `programs` has built `preset` for `targets`, without an error.
  Result<> add(const std::string& name, const Preset& preset, const ProgramStore& programs,
               const BatchOptions& options);
  Result<std::string> finish();

 private:
  ContainerWriter container_;
  std::vector<PackEntry> catalog_;
  std::map<std::string, std::uint32_t> texture_blobs_;
};

}  // namespace halation
