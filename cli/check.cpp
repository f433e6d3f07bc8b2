#include <algorithm>
#include <chrono>
#include <thread>

#include "cli/json/json.hpp"
#include "cli/recording_files.hpp"
#include "cli/reporter.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

std::vector<std::string> lint_codes() {
  std::vector<std::string> names;
  for (const CodeInfo& code : kCodes) {
    if (code.kind == CodeKind::Lint) names.emplace_back(code.name);
  }
  return names;
}

Result<std::set<std::string>> parse_codes(const std::vector<std::string>& lists) {
  const std::vector<std::string> known = lint_codes();
  std::set<std::string> codes;
  for (const std::string& list : lists) {
    for (const std::string_view code : split(list, ',')) {
      if (code == "all") {
        codes.insert(known.begin(), known.end());
      } else if (std::ranges::count(known, code) > 0) {
        codes.emplace(code);
      } else {
        return usage_error("'{}' is no warning's code{}", code, suggestion(code, known));
      }
    }
  }
  return codes;
}

void wait_for_change(const std::map<std::string, RecordingFiles::Visit>& visits) {
  const auto has_changed = [](const auto& visit) {
    return os::native_files()->status(visit.first) != visit.second.status;
  };
  constexpr std::chrono::milliseconds kInterval(150);
  while (std::ranges::none_of(visits, has_changed)) std::this_thread::sleep_for(kInterval);
  std::this_thread::sleep_for(kInterval);  // An editor may save in several steps.
}

struct Check {
  void declare(Arguments& arguments) {
    arguments.add("paths", "PATH", paths,
                  "Presets, lone .slang shaders, or folders to search for presets");
    arguments.add("--target", "T[,T]", targets, kTargetsHelp);
    arguments.add_flag("--json", json, "Print a line of JSON for each preset");
    arguments.add("--allow", "CODE[,CODE]", allowed, "Silence these warnings, or all");
    arguments.add("--deny", "CODE[,CODE]", denied, "Make these warnings errors, or all");
    arguments.add_flag("--watch", watch, "Check again whenever a file is saved");
    common.declare(arguments);
  }

  Result<ExitStatus> check_once(std::shared_ptr<const FileSystem> files) const {
    ASSIGN_OR_RETURN(const Context context, common.context(std::move(files)));
    ASSIGN_OR_RETURN(auto silenced, parse_codes(allowed));
    ASSIGN_OR_RETURN(const auto fatal, parse_codes(denied));
    // A code that is denied by name overrides `--allow`. `--deny all` does not.
    if (fatal.size() < lint_codes().size())
      std::erase_if(silenced, [&](const std::string& code) { return fatal.contains(code); });
    Reporter reporter;
    BatchOptions options{.compile = {.progress = progress_bar("Checking")}};
    if (!targets.empty()) {
      ASSIGN_OR_RETURN(options.targets, parse_targets(targets));
    }
    ASSIGN_OR_RETURN(options.open, common.open_options());
    options.report = [&](PresetReport report) {
      std::erase_if(report.diagnostics, [&](const Diagnostic& each) {
        return each.severity == Severity::Warning && silenced.contains(each.code);
      });
      for (Diagnostic& each : report.diagnostics) {
        if (fatal.contains(each.code)) each.severity = Severity::Error;
        if (each.severity == Severity::Error) report.ok = false;
      }
      if (!json) return reporter.report(report);
      erase_progress_bar();
      fmt::print("{}\n", json::report_json(reporter.note(std::move(report))));
    };
    ASSIGN_OR_RETURN(const BatchSummary summary, context.check(paths, options));
    if (!json) {
      fmt::print("{} of {} passed, {} failed, {}\n", summary.presets - reporter.failures(),
                 count_of(summary.presets, "preset"), reporter.failures(),
                 count_of(reporter.warnings(), "warning"));
    }
    return reporter.status();
  }

  ExitStatus run() const {
    if (!watch) {
      const auto status = check_once(nullptr);
      return status ? *status : fail(status.error());
    }
    const auto files = std::make_shared<RecordingFiles>();
    while (true) {
      const auto status = check_once(files);
      if (!status && fail(status.error()) == kWrongUsage) return kWrongUsage;
      std::fflush(stdout);
      std::fputs("Watching for changes; Ctrl-C stops.\n", stderr);
      wait_for_change(files->take_visits());
    }
  }

  std::vector<std::string> paths;
  std::vector<std::string> targets;
  std::vector<std::string> allowed;
  std::vector<std::string> denied;
  bool json = false;
  bool watch = false;
  CommonOptions common;
};

}  // namespace

const Command kCheck{
    "check", "Say what would fail, on which target and at which line (default: all targets)",
    "  halation check shaders/ --target all\n"
    "  halation check crt.slang --target glsl:300es,hlsl --watch\n"
    "  halation check crt.slangp --deny all --allow out-of-range",
    declare<Check>};

}  // namespace halation::cli
