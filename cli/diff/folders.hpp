#pragma once

#include "cli/diff/pixels.hpp"

namespace halation::cli {

/// Prints a line for each preset that has come, gone or changed between two folders.
Result<> diff_folders(const Context& context, const OpenOptions& options, const std::string& old_folder,
                      const std::string& new_folder, const PixelComparison& pixels);

}  // namespace halation::cli
