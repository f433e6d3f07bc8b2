#include <algorithm>

#include "cli/check/formats.hpp"
#include "cli/selection.hpp"
#include "cli/watch.hpp"
#include "core/files/path.hpp"
#include "core/files/snapshot.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"
#include "loader/batch/check.hpp"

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
        return usage_error("'{}' is not a valid warning code{}", code, suggestion(code, known));
      }
    }
  }
  return codes;
}

// Returns those of `shaders` that no check so far has read, and that hold `word`.
std::vector<std::string> unread_shaders(std::vector<std::string> shaders,
                                        const RecordingFiles& files, std::string_view word) {
  std::set<std::string> read;
  for (const auto& [path, visit] : files.visits()) {
    if (visit.was_read) read.insert(os::canonical_path(path));
  }
  std::erase_if(shaders, [&](const std::string& shader) {
    if (path::extension(shader) != ".slang" || read.contains(os::canonical_path(shader)))
      return true;
    const auto text = read_file(*os::native_files(), shader, limits::kShaderBytes);
    return text && text->find(word) == std::string::npos;
  });
  return shaders;
}

struct Check {
  void declare(Arguments& arguments) {
    selection.declare(arguments,
                      "Presets, single .slang shaders, or folders to search for presets");
    arguments.add_flag("--all-shaders", all_shaders,
                       "Also check the folders' shaders that no preset names");
    arguments.add("--target", "T[,T]", targets, kTargetsHelp);
    suggest_targets(arguments);
    arguments.add("--format", "FORMAT", format,
                  "text (default), json, sarif, or github for annotations");
    arguments.suggest("--format", names_in(kReportFormats));
    arguments.add_flag("--json", json,
                       "Print a line of JSON for each preset, as '--format json' does");
    arguments.add("--allow", "CODE[,CODE]", allowed, "Silence these warnings, or all");
    arguments.add("--deny", "CODE[,CODE]", denied, "Make these warnings errors, or all");
    std::vector<std::string> codes = lint_codes();
    codes.emplace_back("all");
    for (const char* option : {"--allow", "--deny"}) arguments.suggest(option, codes);
    arguments.add_flag("--watch", watches, "Check again whenever a file is saved");
    common.declare(arguments);
  }

  Result<ReportFormat> report_format() const {
    if (json && !format.empty() && format != "json")
      return usage_error("choose --json or --format, not both");
    if (format.empty()) return json ? ReportFormat::Json : ReportFormat::Text;
    if (const auto known = value_of(kReportFormats, format)) return *known;
    return usage_error("the format must be text, json, sarif or github, not '{}'", format);
  }

  Result<BatchOptions> batch_options(CheckPrinter& printer) const {
    ASSIGN_OR_RETURN(auto silenced, parse_codes(allowed));
    ASSIGN_OR_RETURN(const auto fatal, parse_codes(denied));
    // A code that is denied by name overrides `--allow`. `--deny all` does not.
    if (fatal.size() < lint_codes().size())
      std::erase_if(silenced, [&](const std::string& code) { return fatal.contains(code); });
    BatchOptions options{.compile = {.progress = progress_bar("Checking")}};
    if (!targets.empty()) {
      ASSIGN_OR_RETURN(options.targets, parse_targets(targets));
    }
    ASSIGN_OR_RETURN(options.open, common.open_options());
    options.report = [&printer, silenced, fatal](PresetReport report) {
      std::erase_if(report.diagnostics, [&](const Diagnostic& each) {
        return each.severity == Severity::Warning && silenced.contains(each.code);
      });
      for (Diagnostic& each : report.diagnostics) {
        if (fatal.contains(each.code)) each.severity = Severity::Error;
        if (each.severity == Severity::Error) report.ok = false;
      }
      printer.add(std::move(report));
    };
    return options;
  }

  std::vector<std::string> find(const char* extension, RecordingFiles& recorded,
                                const FileSystem& files) const {
    if (watches)
      recorded.note_search([=, this] { return selection.find(*os::native_files(), extension); });
    return selection.find(files, extension);
  }

  Result<ExitStatus> check_once(const std::shared_ptr<RecordingFiles>& recorded) const {
    ASSIGN_OR_RETURN(const Context context, common.context(recorded));
    ASSIGN_OR_RETURN(const ReportFormat chosen, report_format());
    CheckPrinter printer(chosen);
    ASSIGN_OR_RETURN(const BatchOptions options, batch_options(printer));
    const auto check = [&](const std::vector<std::string>& paths) {
      return paths.empty() ? BatchSummary{}
                           : loader::check_found(context, paths, selection.paths, options);
    };
    const FileSystem& files = *context.options().files;
    ASSIGN_OR_RETURN(const BatchSummary named, check(find(".slangp", *recorded, files)));
    std::size_t shaders = 0;
    // Some includes end in .slang too. Those that a shader includes are known after the first turn.
    for (const char* word : {"#version", "#pragma stage"}) {
      if (!all_shaders) break;
      ASSIGN_OR_RETURN(const BatchSummary others,
                       check(unread_shaders(find(".slang", *recorded, files), *recorded, word)));
      shaders += others.presets;
    }
    if (named.presets + shaders == 0) {
      return error(Code::FileNotFound, "there is no .slangp preset in the given paths{}{}",
                   selection.excluded.empty() ? "" : ", and not excluded",
                   all_shaders ? "" : "; --all-shaders looks for shaders too");
    }
    return printer.finish(named.presets, shaders);
  }

  ExitStatus run() const {
    const auto once = [&](const auto& files) { return finish(check_once(files)); };
    return watches ? watch(once) : once(std::make_shared<RecordingFiles>());
  }

  Selection selection;
  bool all_shaders = false;
  std::vector<std::string> targets;
  std::string format;
  std::vector<std::string> allowed;
  std::vector<std::string> denied;
  bool json = false;
  bool watches = false;
  CommonOptions common;
};

}  // namespace

const Command kCheck{
    "check", "Say what would fail, on which target and at which line (default: --target all)",
    "  halation check shaders/ --target all\n"
    "  halation check crt.slang --target glsl:300es,hlsl --watch\n"
    "  halation check . --all-shaders --exclude test --format github\n"
    "  halation check crt.slangp --deny all --allow out-of-range",
    declare<Check>};

}  // namespace halation::cli
