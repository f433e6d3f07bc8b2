// Where an opened preset gets its files and its code from.
#pragma once

#include <span>

#include "core/digest.hpp"
#include "core/files/snapshot.hpp"
#include "halation/preset.hpp"
#include "loader/saving/save_log.hpp"
#include "loader/stored_program.hpp"
#include "targets/samplers.hpp"

namespace halation {

struct ContextOptions;

/// The interface behind Preset::origin. SourceOrigin implements it for presets that are read from
/// their sources, and PackOrigin for those from a pack. It never changes, so threads may share it.
struct PresetOrigin {
  enum class Kind { Sources, Pack };

  explicit PresetOrigin(Kind given) : kind(given) {}
  virtual ~PresetOrigin() = default;

  /// Returns every path whose content, or absence, went into the preset, in any order.
  virtual std::vector<std::string> paths() const = 0;
  /// Returns whether any of them has changed since the preset was opened.
  virtual bool has_changed(Comparing comparing) const = 0;

  /// Returns the digest of a shader's text with its includes, or zeros if that cannot be read.
  virtual Digest shader_digest(const std::string& path) const = 0;

  virtual Result<std::string> read_texture(const std::string& path) const = 0;
  /// Returns a name for a texture's file that is the same in every preset which shares the file.
  virtual std::string texture_identity(const std::string& path) const = 0;

  /// The preset that a file of values refers to, and that a reset goes back to.
  struct Base {
    std::string path;
    std::vector<float> values;  ///< There is one for each parameter.
  };
  virtual Base base_of(const ContextOptions& context, const Preset& preset) const = 0;
  /// Returns what text files can say of `preset`, with an origin that `has_sources`. For a pack,
  /// that is one pass which stands for the entry, and the values.
  virtual Result<Preset> as_text(const Preset& preset) const = 0;

  /// Has `preset` record its saves in `log`, which takes over the saves that it has made so far.
  virtual void use_save_log(Preset& preset, const std::shared_ptr<loader::SaveLog>& log) const = 0;
  /// Returns whether a save has changed one of the preset's own files since it was opened.
  virtual bool was_saved_since_opening() const = 0;

  /// For a pack, returns the precompiled program of `preset.passes[pass]`, or
  /// the copy program if `pass` equals the number of passes.
  virtual loader::ProgramResult packed_program(const Preset& preset, std::size_t pass,
                                               AnyTarget target,
                                               const targets::SamplerKey& samplers) const = 0;
  /// Returns the parameters that are baked into the precompiled code.
  virtual std::span<const std::string> fixed_parameters() const = 0;

  /// A pack's entry may hold further bytes by key, which mean nothing to the loader.
  virtual bool has_extra(const Digest& key) const = 0;
  virtual Result<std::string> read_extra(const Digest& key) const = 0;

  Kind kind;
  /// This is when the reading of the preset's files began.
  loader::SaveClock::time_point opened_at = loader::SaveClock::now();
};

namespace loader {

/// Returns whether a preset was opened from its sources, which compiling, baking and
/// combining need.
inline bool has_sources(const Preset& preset) {
  return preset.origin && preset.origin->kind == PresetOrigin::Kind::Sources;
}

}  // namespace loader

}  // namespace halation
