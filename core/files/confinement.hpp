#pragma once

#include <memory>

#include "halation/file_system.hpp"

namespace halation {

/// Returns `files` with every path Forbidden that is not known to lie within `folders`, wherever
/// symbolic links lead.
std::shared_ptr<const FileSystem> confine(std::shared_ptr<const FileSystem> files,
                                          const std::vector<std::string>& folders);

Diagnostic forbidden_path(const std::string& path);

}  // namespace halation
