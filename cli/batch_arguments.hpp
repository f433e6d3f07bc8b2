#pragma once

#include "cli/reporter.hpp"

namespace halation::cli {

inline constexpr const char* kNoBakingHelp =
    "Leave out the baked programs that a player begins with";

/// The arguments that `precompile`, `pack` and `cache prune` share.
struct BatchArguments {
  void declare(Arguments& arguments);
  /// Returns the options for a batch. `label` is shown on the progress bar. `reporter` must outlive
  /// the result.
  Result<BatchOptions> options(std::string label, Reporter& reporter) const;

  std::vector<std::string> paths;
  std::vector<std::string> targets;
  std::vector<std::string> assignments;
  bool no_baking = false;
  BakeOptions baking;
  CommonOptions common;
};

}  // namespace halation::cli
