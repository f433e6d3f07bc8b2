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

void BatchArguments::declare(Arguments& arguments) {
  arguments.add("paths", "PATH", paths, "Presets, or folders to search for them");
  arguments.add("--target", "T[,T]", targets, kTargetsHelp);
  arguments.require("--target");
  baking.declare(arguments);
  common.declare(arguments);
}

Result<BatchOptions> BatchArguments::options(std::string label, Reporter& reporter) const {
  BatchOptions options{
      .compile = baking.compile_options(std::move(label)),
      .report = [&reporter](const PresetReport& report) { reporter.report(report); }};
  ASSIGN_OR_RETURN(options.targets, parse_targets(targets));
  ASSIGN_OR_RETURN(options.open, common.open_options());
  return options;
}

}  // namespace halation::cli
