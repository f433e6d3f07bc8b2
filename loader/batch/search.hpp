#pragma once

#include "halation/file_system.hpp"

namespace halation::loader {

/// Returns each file in `paths` as it is, and the files with `extension` below each folder, sorted.
std::vector<std::string> find_presets(const FileSystem& files,
                                      const std::vector<std::string>& paths,
                                      std::string_view extension = ".slangp");

/// Returns the deepest folder that holds all of `paths`.
std::string common_folder(const FileSystem& files, const std::vector<std::string>& paths);

}  // namespace halation::loader
