#pragma once

#include "loader/open/shader_set.hpp"
#include "loader/origin.hpp"

namespace halation::loader {

/// The origin of a preset that was read from its sources.
struct SourceOrigin final : PresetOrigin {
  SourceOrigin() : PresetOrigin(Kind::Sources) {}

  std::vector<std::string> paths() const override;
  bool has_changed(Comparing comparing) const override;
  Digest shader_digest(const std::string& path) const override;
  Result<std::string> read_texture(const std::string& path) const override;
  std::string texture_identity(const std::string& path) const override { return path; }
  /// A value that the host has changed since the opening counts as the base's.
  Base base_of(const ContextOptions& context, const Preset& preset) const override;
  Result<Preset> as_text(const Preset& preset) const override { return preset; }
  void use_save_log(Preset& preset, const std::shared_ptr<SaveLog>& log) const override;
  bool was_saved_since_opening() const override;
  ProgramResult packed_program(const Preset& preset, std::size_t pass, AnyTarget target,
                               const targets::SamplerKey& samplers) const override;
  std::span<const std::string> fixed_parameters() const override { return {}; }
  bool has_extra(const Digest& /*key*/) const override { return false; }
  Result<std::string> read_extra(const Digest& /*key*/) const override { return std::string(); }

  std::shared_ptr<Sources> text;
  std::shared_ptr<const ShaderSet> shaders;
  std::vector<std::string> preset_paths;  ///< The paths that were tried for presets and textures.
  std::map<std::string, std::string> wildcards;
  std::vector<bool> sets_value;  ///< Says for each parameter whether the preset has a value for it.
  /// If the preset was opened for a check, this has the line that names each texture's file.
  std::vector<Location> texture_lines;
  bool is_lone_shader = false;
  std::vector<Preset> parts;  ///< If presets were combined into this one, these are they.
  std::shared_ptr<SaveLog> saves = std::make_shared<SaveLog>();
};

/// The preset must be one that `has_sources`.
inline const SourceOrigin& sources_of(const Preset& preset) {
  return static_cast<const SourceOrigin&>(*preset.origin);
}

}  // namespace halation::loader
