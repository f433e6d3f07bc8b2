#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "cli/json/json.hpp"
#include "cli/reporter.hpp"
#include "core/text.hpp"
#include "loader/state.hpp"

namespace halation::cli {
namespace {

const std::vector<std::string> kWarningCodes{
    "absolute-path", "bad-checksum",      "duplicate-key",    "ignored-key",
    "misread-value", "needs-preset",      "not-in-retroarch", "out-of-range",
    "skipped-line",  "unknown-parameter", "windows-only-path"};

Result<std::set<std::string>> parse_codes(const std::vector<std::string>& lists) {
  std::set<std::string> codes;
  for (const std::string& list : lists) {
    for (const std::string_view code : split(list, ',')) {
      if (code == "all") {
        codes.insert(kWarningCodes.begin(), kWarningCodes.end());
      } else if (std::ranges::count(kWarningCodes, code) > 0) {
        codes.emplace(code);
      } else {
        return usage_error("'{}' is no warning's code{}", code, suggestion(code, kWarningCodes));
      }
    }
  }
  return codes;
}

// Remembers every path that a check asks about, so that even a broken preset can be watched.
class WatchedFiles final : public FileSystem {
 public:
  explicit WatchedFiles(std::shared_ptr<const FileSystem> files) : files_(std::move(files)) {}

  FileStatus status(const std::string& path) const override {
    const FileStatus found = files_->status(path);
    const std::lock_guard lock(mutex_);
    seen_.try_emplace(path, found);
    return found;
  }
  Result<std::string> read(const std::string& path) const override { return files_->read(path); }
  Result<std::vector<std::string>> list(const std::string& folder) const override {
    return files_->list(folder);
  }
  std::string absolute(const std::string& path) const override { return files_->absolute(path); }
  std::string canonical(const std::string& path) const override { return files_->canonical(path); }

  void wait_for_change() {
    const auto has_changed = [&](const auto& entry) {
      return files_->status(entry.first) != entry.second;
    };
    constexpr std::chrono::milliseconds kInterval(150);
    while (std::ranges::none_of(seen_, has_changed)) std::this_thread::sleep_for(kInterval);
    std::this_thread::sleep_for(kInterval);  // An editor may save in several steps.
    seen_.clear();
  }

 private:
  std::shared_ptr<const FileSystem> files_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, FileStatus> seen_;
};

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

  Result<ExitStatus> check_once(const Context& context) const {
    ASSIGN_OR_RETURN(auto silenced, parse_codes(allowed));
    ASSIGN_OR_RETURN(const auto fatal, parse_codes(denied));
    // A code that is named wins over "all".
    if (fatal.size() < kWarningCodes.size())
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
      fmt::print("{}\n", report_json(reporter.note(std::move(report))));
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
    const auto context = common.context();
    if (!context) return fail(context.error());
    if (!watch) {
      const auto status = check_once(*context);
      return status ? *status : fail(status.error());
    }
    ContextOptions options = state_of(*context).options;
    const auto files = std::make_shared<WatchedFiles>(options.files);
    options.files = files;
    while (true) {
      const auto status = check_once(Context(options));
      if (!status && fail(status.error()) == kWrongUsage) return kWrongUsage;
      std::fflush(stdout);
      std::fputs("Watching for changes; Ctrl-C stops.\n", stderr);
      files->wait_for_change();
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
