// Where an opened preset gets its files and its code from.
#pragma once

#include <span>

#include "core/digest.hpp"
#include "halation/preset.hpp"
#include "loader/stored_program.hpp"
#include "targets/samplers.hpp"

namespace halation {

namespace loader {
struct SourceOrigin;
}

/// The interface behind Preset::origin. SourceOrigin implements it for presets that are read from
/// their sources, and PackOrigin for those from a pack. It never changes, so threads may share it.
struct PresetOrigin {
  virtual ~PresetOrigin() = default;

  /// Returns every path whose content, or absence, went into the preset, in any order.
  virtual std::vector<std::string> paths() const = 0;
  /// Returns whether any of them has changed since the preset was opened.
  virtual bool has_changed() const = 0;

  /// Returns the digest of a shader's text with its includes, or zeros if that cannot be read.
  virtual Digest shader_digest(const std::string& path) const = 0;

  virtual Result<std::string> read_texture(const std::string& path) const = 0;
  /// Returns a name for a texture's file that is the same in every preset which shares the file.
  virtual std::string texture_identity(const std::string& path) const = 0;

  /// Returns the sources, which compiling, combining and saving need. A pack has none.
  virtual const loader::SourceOrigin* sources() const = 0;

  /// For an origin without sources, returns the precompiled program of `preset.passes[pass]`, or
  /// the copy program if `pass` equals the number of passes.
  virtual loader::ProgramResult packed_program(const Preset& preset, std::size_t pass,
                                               AnyTarget target,
                                               const targets::SamplerKey& samplers) const = 0;
  /// Returns the parameters that are baked into the precompiled code.
  virtual std::span<const std::string> fixed_parameters() const = 0;
};

}  // namespace halation
