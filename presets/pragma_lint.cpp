#include "presets/pragma_lint.hpp"

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace halation::presets {
namespace {

std::string pragma_name(std::string_view line) {
  line = trim_start(line);
  if (!consume(line, "#")) return {};
  line = trim_start(line);
  if (!consume(line, "pragma")) return {};
  line = trim_start(line);
  return {line.begin(), std::ranges::find_if(line, is_blank)};
}

}  // namespace

Diagnostics misspelt_pragmas(const ShaderSource& source) {
  const std::vector<std::string> known{"parameter", "name", "format", "stage", "include_optional"};
  Diagnostics found;
  std::set<const FileChunk*> seen;
  for (const ExpandedChunk& expanded : source.chunks) {
    if (!seen.insert(expanded.chunk).second) continue;
    for (Lines lines(expanded.chunk->text); lines.next();) {
      const std::string name = pragma_name(lines.text());
      if (name.empty() || std::ranges::count(known, name) > 0) continue;
      const std::string hint = suggestion(name, known);
      if (hint.empty() || found.size() == limits::kRepeatedWarnings) continue;
      found.push_back(
          source.at_line(expanded, expanded.chunk->first_line + lines.number() - 1,
                         warning(Code::MisspeltPragma, "'#pragma {}' does nothing{}", name, hint)));
    }
  }
  return found;
}

}  // namespace halation::presets
