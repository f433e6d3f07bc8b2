// What a pack holds beyond format 1. It is in the blob after the catalog, which readers of the
// first release never look at. docs/pack-format.md gives the grammar.
#pragma once

#include <map>

#include "core/digest.hpp"
#include "loader/pack/format_v1.hpp"

namespace halation::loader {

/// The facts about a program that format 1 has no fields for.
struct PackedReflection {
  std::uint32_t filtered = 0;  ///< Bit N is set if the texture in slot N is filtered.
  reflect::TextureUses texture_uses;
  bool vertex_needs_strict_floats = false;
  bool fragment_needs_strict_floats = false;

  static PackedReflection of(const StoredProgram& stored);
  void apply_to(StoredProgram& stored) const;
};

/// For each sampler key, as `targets::encode` spells it, the blob of its fragment code.
using PackedVariants = std::map<std::string, std::uint32_t>;

/// For each key, its blob.
using PackedExtras = std::map<Digest, std::uint32_t>;

struct Sections {
  std::map<std::string, PackedExtras> extras;  ///< The key is a preset's name.
  /// The code for targets whose language has no number in format 1, by the name of the preset.
  std::multimap<std::string, PackedTarget> targets;
  // The key of these two is a program's blob.
  std::map<std::uint32_t, PackedReflection> reflection;
  std::map<std::uint32_t, PackedVariants> variants;
};

inline bool is_in_format_1(AnyTarget target) { return target.language <= Language::Msl; }

std::string encode_sections(const Sections& sections);

/// Returns nothing for bytes that do not follow the grammar. It skips the sections and the targets
/// that this release does not know.
std::optional<Sections> decode_sections(std::string_view bytes);

}  // namespace halation::loader
