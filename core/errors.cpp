#include "core/errors.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace halation {
namespace {

constexpr std::size_t kLongestQuote = 200;

std::string place(const Location& location) {
  const std::string file = printable(location.file);
  return location.line > 0 ? fmt::format("{}:{}", file, location.line) : file;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result = to_utf8(text);
  std::ranges::replace_if(
      result, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; }, '?');
  return result;
}

Diagnostic in_file(std::string file, Diagnostic diagnostic) {
  diagnostic.location = {std::move(file), 0};
  return diagnostic;
}

Diagnostic in_file_unless_placed(std::string file, Diagnostic diagnostic) {
  if (!diagnostic.location.file.empty()) return diagnostic;
  return in_file(std::move(file), std::move(diagnostic));
}

Diagnostic at_line(std::string file, std::string_view text, int line, Diagnostic diagnostic) {
  diagnostic.location = {std::move(file), line};
  for (Lines lines(text); lines.next();) {
    if (lines.number() < line) continue;
    const std::string whole = to_utf8(trim(lines.text()));
    std::size_t length = std::min(whole.size(), kLongestQuote);
    while (length < whole.size() && (whole[length] & 0xc0) == 0x80) ++length;
    diagnostic.source_line = whole.substr(0, length) + (length < whole.size() ? "..." : "");
    break;
  }
  return diagnostic;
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
  const std::string& code = diagnostic.code;
  return code == "io-error" || code == "out-of-memory" || code == "gpu-error" ||
         code == "internal-error";
}

}  // namespace halation
