#pragma once

#include "cli/arguments.hpp"
#include "cli/recording_files.hpp"

namespace halation::cli {

/// Calls `run`, and again whenever a file that it looked at has changed, or a search that it noted
/// finds other files. It returns only if `run`
/// finds the usage wrong.
ExitStatus watch(const std::function<ExitStatus(const std::shared_ptr<RecordingFiles>&)>& run);

}  // namespace halation::cli
