// What the blobs of a pack of format 1 hold. docs/pack-format.md gives the grammar.
#pragma once

#include "halation/settings.hpp"
#include "loader/stored_program.hpp"

namespace halation::loader {

struct PackEntry {
  std::string name;
  std::uint32_t blob = 0;
};

struct PackedTarget {
  AnyTarget target;
  std::vector<std::uint32_t> programs;  ///< A blob for each pass, then one for the copy program.
};

struct PackedPreset {
  std::vector<Pass> passes;
  std::vector<Texture> textures;
  std::vector<Parameter> parameters;
  HdrMode hdr_mode = HdrMode::Auto;
  std::vector<std::string> baked;            ///< These parameters are constants in the code.
  std::vector<std::uint32_t> texture_files;  ///< A blob for each texture.
  std::vector<PackedTarget> targets;
};

/// A program's record. Text is the generic program, and bytecode suits the packed preset's
/// samplers.
struct PackedProgram {
  /// HLSL's fragment code to use instead if any of `samplers` has mipmaps.
  struct WithMipmaps {
    std::vector<std::string> samplers;
    std::string fragment_code;
  };

  StoredProgram stored;
  std::optional<WithMipmaps> with_mipmaps{};
};

/// Users have stored this format, so these functions must read and write the same bytes for ever.
/// The decoders return nothing for bytes that do not follow the grammar.
namespace format_v1 {

std::string encode_catalog(const std::vector<PackEntry>& catalog);
std::string encode_preset(const PackedPreset& preset);
std::string encode_program(const PackedProgram& packed);

std::optional<std::vector<PackEntry>> decode_catalog(std::string_view bytes);
std::optional<PackedPreset> decode_preset(std::string_view bytes);
std::optional<PackedProgram> decode_program(std::string_view bytes);

}  // namespace format_v1

}  // namespace halation::loader
