#pragma once

#include "cli/reporter.hpp"
#include "core/names.hpp"

namespace halation::cli {

enum class ReportFormat { Text, Json, Sarif, Github };

inline constexpr Named<ReportFormat> kReportFormats[] = {{ReportFormat::Text, "text"},
                                                         {ReportFormat::Json, "json"},
                                                         {ReportFormat::Sarif, "sarif"},
                                                         {ReportFormat::Github, "github"}};

/// Prints what `check` finds, in one of its formats.
class CheckPrinter {
 public:
  explicit CheckPrinter(ReportFormat format) : format_(format) {}

  void add(PresetReport report);
  /// Prints whatever ends the output. `shaders` counts those that no preset named.
  ExitStatus finish(std::size_t presets, std::size_t shaders);

 private:
  ReportFormat format_;
  Reporter reporter_;
  std::set<std::tuple<std::string, int, std::string>> annotated_;
  Diagnostics results_;
};

}  // namespace halation::cli
