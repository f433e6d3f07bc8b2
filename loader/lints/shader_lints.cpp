#include "loader/lints/shader_lints.hpp"

#include <algorithm>
#include <iterator>

#include "presets/pragma_lint.hpp"

namespace halation::loader {

void ShaderLints::examine(std::span<const Preset* const> presets, const ProgramStore& programs) {
  std::vector<std::function<void()>> tasks;
  for (const Preset* preset : presets) {
    if (!has_sources(*preset)) continue;
    const SourceOrigin* sources = &sources_of(*preset);
    for (std::size_t pass = 0; pass < preset->passes.size(); ++pass) {
      const auto [entry, is_new] = by_path_.try_emplace(preset->passes[pass].path);
      if (!is_new) continue;
      // A shader that passes a limit must not be compiled again.
      const ProgramResult program = programs.find(*preset, pass, programs.targets().front());
      const bool may_compile =
          program || (program.error().code != Code::Limit && !is_system_fault(program.error()));
      tasks.emplace_back([this, sources, may_compile, &shader = *entry] {
        const auto& source = sources->text->shaders.read(shader.first);
        if (!source) return;
        shader.second = presets::misspelt_pragmas(*source);
        if (may_compile) std::ranges::move(lint_code(*source), std::back_inserter(shader.second));
      });
    }
  }
  context_.scheduler().for_each(tasks.size(), [&](std::size_t i) { tasks[i](); });
}

Diagnostics ShaderLints::lint_code(const presets::ShaderSource& source) const {
  std::vector<std::string> paths{source.file->path};
  for (const presets::Inclusion& inclusion : source.inclusions) {
    if (inclusion.file != nullptr) paths.push_back(inclusion.file->path);
  }
  const Digest key = lints_key(source.digest, paths);
  const auto bytes = context_.cache().get(key);
  if (auto cached = bytes ? decode_lints(*bytes) : std::nullopt) return *std::move(cached);
  std::optional<Diagnostics> found = run_code_lints(source);
  if (!found) return {};
  if (std::ranges::count(*found, Severity::Error, &Diagnostic::severity) == 0)
    context_.cache().put(key, encode_lints(*found));
  return *std::move(found);
}

void ShaderLints::report(const Preset& preset, Diagnostics& found) const {
  for (std::size_t pass = 0; pass < preset.passes.size(); ++pass) {
    for (const Diagnostic& each : by_path_.at(preset.passes[pass].path))
      found.emplace_back(each).pass = static_cast<int>(pass);
  }
}

}  // namespace halation::loader
