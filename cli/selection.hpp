#pragma once

#include "cli/arguments.hpp"
#include "halation/file_system.hpp"

namespace halation::cli {

/// The paths that a command is given, less those that `--exclude` leaves out.
struct Selection {
  void declare(Arguments& arguments, const char* paths_help);

  /// Returns each path that is a file, and the files with `extension` below each folder.
  std::vector<std::string> find(const FileSystem& files, std::string_view extension) const;

  std::vector<std::string> paths;
  std::vector<std::string> excluded;
};

}  // namespace halation::cli
