#pragma once

#include "cli/optimize_options.hpp"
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
  /// Returns what `--optimize` adds to the batch, as `make` gives it.
  Result<loader::Extras> extras(const Context& context, const BatchOptions& options,
                                decltype(runtime::optimized_pack_entries) make) const;

  std::vector<std::string> paths;
  std::vector<std::string> targets;
  std::vector<std::string> assignments;
  bool no_baking = false;
  BakeOptions baking;
  OptimizeOptions optimize;
  CommonOptions common;
};

}  // namespace halation::cli
