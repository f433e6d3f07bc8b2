#include "glsl/all_errors.hpp"

#include <span>

#include "glsl/glslang.hpp"

namespace halation::glsl {
namespace {

// Each syntax error costs another run of glslang.
constexpr int kMostSyntaxErrors = 20;
constexpr std::size_t kMostErrors = 100;

// Empties the function that holds `line`, and returns the line of its end; or 0 if there is none.
int empty_function_at(std::string& text, int line) {
  int number = 1;
  int depth = 0;
  std::size_t body = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') ++number;
    if (depth == 0 && number > line) return 0;
    if (text[at] == '{' && depth++ == 0) body = at;
    if (text[at] != '}' || --depth != 0 || number < line) continue;
    if (body == 0 || text[text.find_last_not_of(" \n", body - 1)] != ')') return 0;
    for (char& c : std::span(text).subspan(body + 1, at - body - 1)) c = c == '\n' ? c : ' ';
    return number;
  }
  return 0;
}

}  // namespace

// glslang stops at a syntax error, so it is run again without the body of that function.
Diagnostics all_errors(std::string text, Stage stage) {
  Diagnostics errors;
  int last_line = 0;
  for (int run = 0; run < kMostSyntaxErrors; ++run) {
    const Diagnostics found = parse_errors(text, stage);
    for (const Diagnostic& each : found) {
      if (each.location.line <= last_line || errors.size() == kMostErrors) continue;
      last_line = each.location.line;
      errors.push_back(each);
    }
    if (found.empty() || found.back().message.find("syntax error") == std::string::npos) break;
    last_line = empty_function_at(text, found.back().location.line);
    if (last_line == 0) break;
  }
  return errors;
}

}  // namespace halation::glsl
