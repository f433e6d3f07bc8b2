#include "core/errors.hpp"

#include "core/unicode.hpp"

namespace halation {
namespace {

std::string place(const Location& location) {
  const std::string file = printable(location.file);
  return location.line > 0 ? fmt::format("{}:{}", file, location.line) : file;
}

}  // namespace

Diagnostic in_file(std::string file, Diagnostic diagnostic) {
  diagnostic.location = {std::move(file), 0};
  diagnostic.column = 0;
  return diagnostic;
}

Diagnostic in_file_unless_placed(std::string file, Diagnostic diagnostic) {
  if (!diagnostic.location.file.empty()) return diagnostic;
  return in_file(std::move(file), std::move(diagnostic));
}

std::string to_string(const Diagnostic& diagnostic) {
  std::string text =
      fmt::format("{}: {}: {} [{}]\n",
                  diagnostic.location.file.empty() ? "halation" : place(diagnostic.location),
                  diagnostic.severity == Severity::Error ? "error" : "warning",
                  printable(diagnostic.message), diagnostic.code);
  if (!diagnostic.source_line.empty()) {
    text +=
        fmt::format("{:>6} | {}\n", diagnostic.location.line, printable(diagnostic.source_line));
  }
  for (const Location& step : diagnostic.chain) text += fmt::format("  from {}\n", place(step));
  if (diagnostic.pass >= 0) text += fmt::format("  in pass {}\n", diagnostic.pass);
  return text;
}

bool is_system_fault(const Diagnostic& diagnostic) {
  return kind_of_code(diagnostic.code) == CodeKind::System;
}

}  // namespace halation
