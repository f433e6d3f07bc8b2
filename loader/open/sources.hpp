#pragma once

#include <mutex>

#include "presets/reference_tree.hpp"
#include "presets/shader_source.hpp"

namespace halation::loader {

/// A snapshot of the files for one load or one batch, in which each is read and parsed once. It
/// owns the text that every ConfigLine, ShaderSource and Token of that load points into.
struct Sources {
  explicit Sources(std::shared_ptr<const FileSystem> file_system,
                   std::vector<std::string> host_folders = {})
      : files(std::move(file_system), std::move(host_folders)) {}

  Snapshot files;
  presets::ConfigFiles configs{files};
  presets::ShaderReader shaders{files};
  /// Keeps two presets of a batch from storing their manifests in the same free slot.
  std::mutex manifest_mutex;
};

}  // namespace halation::loader
