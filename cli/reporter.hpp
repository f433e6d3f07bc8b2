#pragma once

#include <set>

#include "cli/common.hpp"

namespace halation::cli {

/// Prints the reports of a batch. A warning that many presets share is printed once.
class Reporter {
 public:
  void report(const PresetReport& report);

  std::size_t warnings() const { return warnings_; }
  std::size_t failures() const { return failures_; }
  ExitStatus status() const { return status_; }

  /// Returns the report without the warnings already seen, and updates the counts and the status.
  PresetReport note(PresetReport report);

 private:
  std::set<std::tuple<std::string, int, std::string, std::string>> seen_;
  std::size_t warnings_ = 0;
  std::size_t failures_ = 0;
  ExitStatus status_ = kDone;
};

}  // namespace halation::cli
