// The key and the stored form of each kind of entry that the loader keeps in the cache.
#pragma once

#include <array>

#include "halation/spirv.hpp"
#include "loader/open/manifest.hpp"
#include "loader/stored_program.hpp"
#include "targets/samplers.hpp"

namespace halation::loader {

/// A LinkedShader as it is stored. Linking these modules again needs neither glslang nor a file.
struct LinkedCode {
  std::array<spirv::Words, 2> modules;       ///< These are indexed by Stage.
  std::vector<std::string> own_parameters;   ///< The shader declares these itself, and uses them.
  std::vector<std::string> parameters_read;  ///< Only the values of these can change its code.
};

/// Identifies a shader to the cache.
struct ShaderIdentity {
  Digest text;                ///< The digest of the shader and its includes. No path is part of it.
  bool whole_source = false;  ///< Unreachable code was compiled too, and so is known to be valid.

  auto operator<=>(const ShaderIdentity&) const = default;
};

/// Returns a manifest's key. `shaders` are the digests of the shader files without their includes.
/// Presets that differ only in the included files use different slots.
Digest manifest_key(const std::vector<Digest>& shaders, std::uint32_t slot);
std::string encode_manifest(const Manifest& manifest);
std::optional<Manifest> decode_manifest(std::string_view bytes);

/// `compilers` names the compiler versions that made an entry. It is stored only for debugging, and
/// is not checked.
Digest linked_key(const ShaderIdentity& shader);
std::string encode_linked(const LinkedCode& code, std::string_view compilers);
std::optional<LinkedCode> decode_linked(std::string_view bytes);

/// The key of a baked program depends on which parameters its shader reads. Their names have a
/// small entry of their own, so that a warm load need not read the linked code.
Digest parameters_key(const ShaderIdentity& shader);
std::string encode_parameters(const std::vector<std::string>& names);
std::optional<std::vector<std::string>> decode_parameters(std::string_view bytes);

/// The warnings of a shader's code name its files, so their `paths` are part of the key.
Digest lints_key(const Digest& text, const std::vector<std::string>& paths);
std::string encode_lints(const Diagnostics& warnings);
std::optional<Diagnostics> decode_lints(std::string_view bytes);

/// `baked` holds only the values that the shader reads.
Digest program_key(const ShaderIdentity& shader, const reflect::BakedValues& baked,
                   const reflect::BakedSizes& sizes, AnyTarget target,
                   const targets::SamplerKey& samplers);
/// `program` is the key of the whole program.
Digest outline_key(const Digest& program);
std::string encode_program(const StoredProgram& program, std::string_view compilers);
/// Returns null unless the bytes are a well-formed program.
std::shared_ptr<const StoredProgram> decode_program(std::string_view bytes);

}  // namespace halation::loader
