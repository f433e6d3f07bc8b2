// From a path to a Preset.
#pragma once

#include "loader/open/shader_set.hpp"
#include "loader/pack.hpp"

namespace halation {

/// Whether a file of this name is always read as text, and never as a pack.
bool is_source_name(std::string_view path);

/// Presets that one Opener opens share their files. Thread-safe.
class Opener {
 public:
  explicit Opener(ContextState& context, ShaderListener listener = {});

  /// Adds to `warnings` whether or not it succeeds. `lint` adds those that only authors need.
  Result<Preset> open(const std::string& path, const OpenOptions& options, Diagnostics& warnings,
                      bool lint = false);

  /// The presets in a pack. None for any other file, or if `open` is going to fail.
  std::vector<std::string> entries_of(const std::string& path);

  /// A preset of these passes and textures, with every parameter at its initial value.
  Result<Preset> assemble(std::vector<Pass> passes, std::vector<Texture> textures,
                          PresetOrigin& origin, Diagnostics& warnings);

  Snapshot& files() { return sources_->files; }

 private:
  /// Nothing for a file of text.
  const Result<std::optional<OpenPack>>& pack_at(const std::string& path);
  Result<Preset> open_any(const std::string& path, const OpenOptions& options, PresetOrigin& origin,
                          Diagnostics& warnings, bool lint);
  Result<Preset> open_text(const std::string& path, PresetOrigin& origin, Diagnostics& warnings,
                           bool lint);

  ContextState& context_;
  ShaderListener listener_;
  std::shared_ptr<Sources> sources_;
  Memo<Digest, Result<std::shared_ptr<const ShaderSet>>> shader_sets_;
  Memo<std::string, Result<std::optional<OpenPack>>> packs_;
};

}  // namespace halation
