#include "cli/check/formats.hpp"

#include "cli/json/json.hpp"
#include "core/files/path.hpp"
#include "core/os/os.hpp"
#include "core/text.hpp"

namespace halation::cli {
namespace {

// A code host looks for the files from the repository's root, which is where its jobs run.
Diagnostic with_relative_paths(Diagnostic diagnostic, const std::string& preset) {
  const auto relative = [](const std::string& file) {
    return path::relative(path::normalize(os::absolute_path(".")),
                          path::normalize(os::absolute_path(file)));
  };
  std::string& file = diagnostic.location.file;
  file = relative(file.empty() ? preset : file);
  for (Location& step : diagnostic.chain) step.file = relative(step.file);
  if (const std::string here = path::normalize(os::absolute_path(".")); here != path::root(here))
    replace_all(diagnostic.message, here + "/", "");
  return diagnostic;
}

// These are the escapes of GitHub's workflow commands.
std::string escaped(std::string text, std::string_view special) {
  for (const char c : special) replace_all(text, std::string(1, c), fmt::format("%{:02X}", c));
  return text;
}

void print_annotation(const Diagnostic& diagnostic) {
  std::string place;
  if (diagnostic.location.line > 0) place += fmt::format(",line={}", diagnostic.location.line);
  if (diagnostic.column > 0) place += fmt::format(",col={}", diagnostic.column);
  print_line("::{} file={}{},title={}::{}",
             diagnostic.severity == Severity::Error ? "error" : "warning",
             escaped(diagnostic.location.file, "%\r\n:,"), place,
             escaped(diagnostic.code, "%\r\n:,"), escaped(diagnostic.message, "%\r\n"));
}

}  // namespace

void CheckPrinter::add(PresetReport report) {
  if (format_ == ReportFormat::Text) return reporter_.report(report);
  erase_progress_bar();
  report = reporter_.note(std::move(report));
  if (format_ == ReportFormat::Json) return fmt::print("{}\n", json::report_json(report));
  for (const Diagnostic& each : report.diagnostics) {
    Diagnostic result = with_relative_paths(each, report.path);
    if (!annotated_.emplace(result.location.file, result.location.line, result.message).second)
      continue;
    format_ == ReportFormat::Github ? print_annotation(result)
                                    : results_.push_back(std::move(result));
  }
}

ExitStatus CheckPrinter::finish(std::size_t presets, std::size_t shaders) {
  if (format_ == ReportFormat::Sarif) fmt::print("{}", json::sarif_json(results_));
  if (format_ == ReportFormat::Text || format_ == ReportFormat::Github) {
    fmt::print("{} of {} passed, {} failed, {}\n", presets + shaders - reporter_.failures(),
               count_of(presets + shaders, shaders > 0 ? "file" : "preset"), reporter_.failures(),
               count_of(reporter_.warnings(), "warning"));
  }
  return reporter_.status();
}

}  // namespace halation::cli
