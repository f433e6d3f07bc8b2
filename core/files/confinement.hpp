#pragma once

#include <memory>

#include "halation/file_system.hpp"

namespace halation {

/// Wraps `files` so that a path is Forbidden unless it is known to lie within `folders` once its
/// symbolic links are resolved.
std::shared_ptr<const FileSystem> confine(std::shared_ptr<const FileSystem> files,
                                          const std::vector<std::string>& folders);

Diagnostic forbidden_path(const std::string& path);

}  // namespace halation
