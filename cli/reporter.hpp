#pragma once

#include <set>

#include "cli/common.hpp"

namespace halation::cli {

/// Prints the reports of a batch. What many presets share is said once.
class Reporter {
 public:
  void report(const PresetReport& report);

  std::size_t warnings() const { return warnings_; }
  std::size_t failures() const { return failures_; }
  ExitStatus status() const { return status_; }

  /// Drops the warnings that an earlier preset had, and counts what is left.
  PresetReport note(PresetReport report);

 private:
  std::set<std::tuple<std::string, int, std::string, std::string>> seen_;
  std::size_t warnings_ = 0;
  std::size_t failures_ = 0;
  ExitStatus status_ = kDone;
};

/// The options that `precompile` and `pack` share.
struct BatchArguments {
  void declare(Arguments& arguments);
  Result<BatchOptions> options(std::string label, Reporter& reporter) const;

  std::vector<std::string> paths;
  std::vector<std::string> targets;
  BakeOptions baking;
  CommonOptions common;
};

}  // namespace halation::cli
