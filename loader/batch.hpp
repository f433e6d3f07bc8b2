#pragma once

#include "halation/context.hpp"

namespace halation {

/// Each file in `paths` as it is, and the presets below each folder, sorted.
std::vector<std::string> find_presets(const FileSystem& files,
                                      const std::vector<std::string>& paths);

}  // namespace halation
