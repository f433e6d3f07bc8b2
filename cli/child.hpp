#pragma once

#include <chrono>
#include <optional>

#include "halation/result.hpp"

namespace halation::cli {

/// What became of a run of this command in another process, which a driver may crash or hang.
struct ChildRun {
  std::optional<unsigned> status;  ///< It is unset if the run was ended at its time limit.
  std::string output;
  std::string cause;  ///< The first error that it printed, or else how it ended.
};

/// Runs this command again. It uses two temporary files, whose paths begin with `stem`.
Result<ChildRun> run_child(std::vector<std::string> arguments, const std::string& stem,
                           std::chrono::seconds time_limit);

}  // namespace halation::cli
