// The file that a preset is saved to, under each of its names.
#pragma once

#include "loader/saving/stored_preset.hpp"

namespace halation::loader {

class Destination {
 public:
  /// `path` is absolute and normalized, or empty for a text that may be stored anywhere. `preset`
  /// must outlive this object.
  Destination(const ContextOptions& context, const Preset& preset, std::string path);

  const std::string& path() const { return path_; }
  /// Returns `path` with its symbolic links followed.
  const std::string& real_path(const std::string& path) const { return files_->real_path(path); }
  bool is(const std::string& path) const;

  /// Says that the preset was read through this file by `name`. The file then has to go on loading
  /// by that name alone, since its paths may never have worked from another.
  void was_opened_as(const std::string& name) { opened_as_ = name; }

  /// Returns the preset that the file would be if it held `text`. It fails unless the text loads by
  /// the file's given name and by its real one.
  Result<StoredPreset> read(const std::string& text) const;

  /// Returns a path to write for `target`, which leads there by any of the file's names. It is
  /// `preferred` if that does, and otherwise relative if possible.
  std::string path_to(const std::string& target, const std::string& preferred = {}) const;
  /// Returns a path to write for `target`, which the file `holder` spells as `written`. It keeps
  /// that spelling's wildcards, `:/` or `~/` if they still lead there.
  std::string path_like(const std::string& target, std::string written,
                        const std::string& holder) const;

 private:
  class Draft;

  std::shared_ptr<Sources> files_with(std::string text) const;
  bool leads_to(const std::string& written, const std::string& target) const;

  const Preset& preset_;
  presets::PathOptions options_;
  std::vector<std::string> host_folders_;
  std::shared_ptr<Snapshot> files_;
  std::string path_;
  std::string real_path_;
  std::string opened_as_;
  std::shared_ptr<std::set<std::string>> needed_;  // The real paths of the shaders and textures.
};

}  // namespace halation::loader
