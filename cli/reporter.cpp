#include "cli/reporter.hpp"

#include <algorithm>

namespace halation::cli {

PresetReport Reporter::note(PresetReport report) {
  std::erase_if(report.diagnostics, [&](const Diagnostic& each) {
    if (each.severity == Severity::Error) {
      status_ = std::max(status_, is_system_fault(each) ? kSystemFault : kBadInput);
      return false;
    }
    const bool is_new =
        seen_.emplace(each.location.file, each.location.line, each.code, each.message).second;
    warnings_ += is_new ? 1 : 0;
    return !is_new;
  });
  failures_ += report.ok ? 0 : 1;
  return report;
}

void Reporter::report(const PresetReport& report) {
  std::ranges::for_each(note(report).diagnostics, print);
  if (report.ok) return;
  erase_progress_bar();
  print_line("FAILED {}", report.path);
  std::fflush(stdout);
}

}  // namespace halation::cli
