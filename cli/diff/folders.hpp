#pragma once

#include "cli/diff/pixels.hpp"

namespace halation::cli {

/// Prints a line for each preset that has come, gone or changed between two folders. Only a preset
/// that has newly broken is a failure.
Result<ExitStatus> diff_folders(const Context& context, const OpenOptions& options,
                                const std::string& old_folder, const std::string& new_folder,
                                const PixelComparison& pixels);

}  // namespace halation::cli
