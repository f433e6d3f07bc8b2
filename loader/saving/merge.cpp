#include "loader/saving/merge.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "presets/vocabulary.hpp"
#include "presets/writer.hpp"

namespace halation::loader {
namespace {

std::optional<std::string> find(const TextByKey& texts, const std::string& key) {
  const auto found = texts.find(key);
  return found == texts.end() ? std::nullopt : std::optional(found->second);
}

Diagnostic conflict(const StoredPreset& file, const std::string& key) {
  const bool is_chain = key == kChainKey;
  const Diagnostic cause = error(
      Code::FileChanged,
      "saving would overwrite an edit of {}; load this file again, or save under another name",
      is_chain ? "the passes" : fmt::format("'{}'", key));
  const presets::ConfigLine* line = is_chain ? nullptr : file.top().find(key);
  return line != nullptr ? line->at_line(cause) : in_file(file.settings.path, cause);
}

}  // namespace

TextByKey settings_of(const Preset& preset, const Destination& destination) {
  std::vector<Pass> passes = preset.passes;
  for (Pass& pass : passes) pass.path = destination.real_path(pass.path);
  TextByKey settings{{kChainKey, presets::describe({passes, preset.textures})}};
  for (const Texture& texture : preset.textures)
    settings.emplace(texture.name, destination.real_path(texture.path));
  for (const Parameter& parameter : preset.parameters) {
    // -0 and 0 are the same setting.
    settings.emplace(parameter.name,
                     presets::format_number(parameter.value == 0 ? 0 : parameter.value));
  }
  settings.emplace(presets::kHdrModeKey, name_of(presets::kHdrModes, preset.hdr_mode));
  return settings;
}

TextByKey lines_of(const StoredPreset& stored, const presets::Layer& layer) {
  const Preset& preset = stored.settings;
  TextByKey lines{{kChainKey, ""}, {presets::kHdrModeKey, ""}};
  for (const Texture& texture : preset.textures) lines[texture.name];
  for (const Parameter& parameter : preset.parameters) lines[parameter.name];

  std::string& chain = lines[kChainKey];
  for (const presets::ConfigLine* reference : layer.references)
    chain += fmt::format("#reference {}\n", reference->value);
  const std::set<std::string> chain_keys = presets::keys_of({preset.passes, preset.textures});
  for (const presets::ConfigLine* entry : layer.entries) {
    const std::string key(entry->key);
    const std::string text = fmt::format("{} = {}\n", key, entry->value);
    if (chain_keys.contains(key)) chain += text;
    if (const auto line = lines.find(key); line != lines.end()) line->second += text;
  }
  return lines;
}

bool has_same_shaders(const Preset& left, const Preset& right, const Destination& destination) {
  const auto real_path = [&](const Pass& pass) { return destination.real_path(pass.path); };
  return std::ranges::equal(left.passes, right.passes, {}, real_path, real_path);
}

void Baseline::update(const SavedKeys& saved, SaveClock::time_point since) {
  for (const auto& [key, state] : saved) {
    if (state.time < since) continue;
    settings[key] = state.value;
    lines[key] = state.line;
  }
}

Result<Preset> merge(const Baseline& baseline, const Preset& preset, const StoredPreset& file,
                     const Destination& destination) {
  const TextByKey theirs = settings_of(file.settings, destination);
  const TextByKey lines = lines_of(file, file.top());
  std::set<std::string> kept;  // The file's own setting stays for these keys.
  for (const auto& [key, ours] : settings_of(preset, destination)) {
    if (find(theirs, key) == ours) continue;
    const auto known_line = find(baseline.lines, key);
    const bool is_edited = known_line && *known_line != find(lines, key).value_or("");
    if (find(baseline.settings, key) == ours && (is_edited || !baseline.is_copy)) {
      kept.insert(key);
    } else if (is_edited) {
      return conflict(file, key);
    }
  }

  Preset merged{.passes = preset.passes,
                .textures = preset.textures,
                .parameters = preset.parameters,
                .hdr_mode = preset.hdr_mode};
  if (kept.contains(kChainKey)) {
    // The values are meant for the shaders that the preset has.
    if (!has_same_shaders(preset, file.settings, destination)) return conflict(file, kChainKey);
    merged.passes = file.settings.passes;
    merged.textures = file.settings.textures;
  }
  for (Texture& texture : merged.textures) {
    const auto& source = kept.contains(texture.name) ? file.settings.textures : preset.textures;
    const auto found = std::ranges::find(source, texture.name, &Texture::name);
    if (found != source.end()) texture.path = found->path;
  }
  for (std::size_t i = 0; i < merged.parameters.size(); ++i) {
    if (kept.contains(merged.parameters[i].name))
      merged.parameters[i] = file.settings.parameters[i];
  }
  if (kept.contains(presets::kHdrModeKey)) merged.hdr_mode = file.settings.hdr_mode;
  return merged;
}

SavedKeys changed_keys(const Baseline& baseline, const TextByKey& settings, const TextByKey& before,
                       const TextByKey& after) {
  SavedKeys changed;
  for (const auto& [key, value] : settings) {
    const std::string line = find(after, key).value_or("");
    if (find(baseline.settings, key) != value || find(before, key).value_or("") != line)
      changed.emplace(key, SavedKey{value, line});
  }
  return changed;
}

}  // namespace halation::loader
