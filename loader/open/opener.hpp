// Turns a path into a Preset, whether it names a preset, a lone shader or a pack.
#pragma once

#include "loader/open/source_origin.hpp"
#include "loader/pack/reader.hpp"

namespace halation::loader {

/// Returns whether a file of this name is always read as text, and never as a pack.
bool is_source_name(std::string_view path);

/// Returns the folders that the host has named, whose network shares any preset may use.
std::vector<std::string> folders_named_in(const ContextOptions& options);

/// Opens a preset as Context::open does, but logs nothing.
Result<Preset> open_without_warnings(const Context& context, const std::string& path,
                                     const OpenOptions& options);

/// Reads each file once, however many presets it opens. Thread-safe.
class Opener {
 public:
  explicit Opener(ContextState& context, ShaderListener listener = {});

  /// Opens a preset, and appends to `warnings` even if it fails. `lint` adds the warnings that only
  /// authors need.
  Result<Preset> open(const std::string& path, const OpenOptions& options, Diagnostics& warnings,
                      bool lint = false);

  /// Returns the names of a pack's presets, or none if the file does not open as a pack.
  std::vector<std::string> entries_of(const std::string& path);
  /// Returns the names of the presets in a pack that holds several, unless `options` names one.
  /// Otherwise it returns one empty name.
  std::vector<std::string> entries_to_open(const std::string& path, const OpenOptions& options);

  /// Returns the files that a text preset's keys come from, or none if it has no passes.
  std::vector<std::string> preset_files(const std::string& path, const OpenOptions& options);

  /// Returns a preset of these passes and textures, with every parameter at its initial value. It
  /// fills in the shaders of `origin`.
  Result<Preset> read_shaders(std::vector<Pass> passes, std::vector<Texture> textures,
                              SourceOrigin& origin, Diagnostics& warnings);

  Snapshot& files() { return sources_->files; }

  /// Returns the other malformed directives of the shader file in which `open` found one.
  Diagnostics errors_beside(const Diagnostic& failure);

 private:
  /// Opens the pack at `path` and keeps it. Returns nothing if the file is text.
  const Result<std::optional<PackReader>>& pack_at(const std::string& path);
  Result<Preset> open_any(const std::string& path, const OpenOptions& options,
                          Diagnostics& warnings, bool lint);
  /// If text presets have led to the pack, `text` has their paths, and `entry_path` is their
  /// root's.
  Result<Preset> open_packed(const presets::PathInPack& place,
                             std::shared_ptr<SourceOrigin> text = nullptr,
                             std::string entry_path = {});
  Result<Preset> open_text(const std::string& path, const std::shared_ptr<SourceOrigin>& origin,
                           Diagnostics& warnings, bool lint);

  ContextState& context_;
  ShaderListener listener_;
  std::shared_ptr<Sources> sources_;
  Memo<Digest, Result<std::shared_ptr<const ShaderSet>>> shader_sets_;
  Memo<std::string, Result<std::optional<PackReader>>> packs_;
};

}  // namespace halation::loader
