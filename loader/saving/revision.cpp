#include "loader/saving/revision.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "presets/vocabulary.hpp"
#include "presets/writer.hpp"

namespace halation::loader {
namespace {

using presets::ConfigEditor;
using presets::ConfigLine;

std::set<std::string> included_keys(const PresetText* file) {
  std::set<std::string> included;
  if (file == nullptr) return included;
  std::set<std::string_view> seen;
  const presets::Layer& top = file->stored.top();
  for (const ConfigLine* entry : top.entries) {
    if (seen.insert(entry->key).second && entry->file != top.file) included.emplace(entry->key);
  }
  return included;
}

ConfigEditor editor_for(const PresetText* file) {
  return ConfigEditor(file != nullptr ? file->bytes : "", included_keys(file));
}

template <class Items>
void add_names(std::set<std::string>& names, const Items& items) {
  for (const auto& item : items) names.insert(item.name);
}

Result<PresetText> read_back(const ConfigEditor& editor, const Destination& destination) {
  ASSIGN_OR_RETURN(std::string bytes, editor.bytes());
  auto stored = destination.read(bytes);
  if (stored) return PresetText{std::move(bytes), *std::move(stored)};
  if (is_system_fault(stored.error())) return stored.error();
  return error(Code::CannotSave, "the saved preset would not load: {}", stored.error().message);
}

void write_values(ConfigEditor& editor, const StoredPreset& draft, const Preset& wanted) {
  std::set<std::string> taken;
  if (draft.is_full()) taken = presets::keys_of({wanted.passes, wanted.textures});
  add_names(taken, wanted.textures);
  const std::vector<Parameter> inherited = draft.parameters_from(draft.tree.layers.size() - 1);
  const bool has_includes = std::ranges::any_of(draft.top().entries, [&](const ConfigLine* entry) {
    return entry->file != draft.top().file;
  });

  editor.start_paragraph();
  for (std::size_t i = 0; i < wanted.parameters.size(); ++i) {
    const std::string& name = wanted.parameters[i].name;
    const float value = wanted.parameters[i].value;
    if (value == draft.settings.parameters[i].value) continue;
    if (!std::isfinite(value)) editor.refuse(name, "its value is not a finite number");
    if (taken.contains(name)) editor.refuse(name, presets::kSharedKey);
    // Without a line of its own, the value follows later versions of the base.
    if (!draft.is_full() && !has_includes && value == inherited[i].value) {
      editor.erase(name);
    } else {
      editor.set(name, presets::format_number(value));
    }
  }
}

Result<> check_equal(const Preset& saved, const Preset& wanted, const Destination& destination) {
  const TextByKey settings = settings_of(saved, destination);
  for (const auto& [key, value] : settings_of(wanted, destination)) {
    if (const auto found = settings.find(key); found != settings.end() && found->second == value)
      continue;
    return error(Code::CannotSave, "the saved preset would not load with the same {}",
                 key == kChainKey ? "passes" : fmt::format("'{}'", key));
  }
  return {};
}

// Writes the settings that any file may hold, where the editor's text so far gives others.
Result<PresetText> finish(ConfigEditor& editor, const Preset& wanted,
                          const Destination& destination) {
  ASSIGN_OR_RETURN(const PresetText draft, read_back(editor, destination));
  const Preset& now = draft.stored.settings;
  if (now.hdr_mode != wanted.hdr_mode)
    editor.set(presets::kHdrModeKey, name_of(presets::kHdrModes, wanted.hdr_mode));
  for (const Texture& texture : wanted.textures) {
    const auto found = std::ranges::find(now.textures, texture.name, &Texture::name);
    if (found != now.textures.end() &&
        destination.real_path(found->path) != destination.real_path(texture.path))
      editor.set_path(texture.name, destination.path_to(texture.path));
  }
  write_values(editor, draft.stored, wanted);
  ASSIGN_OR_RETURN(PresetText text, read_back(editor, destination));
  RETURN_IF_FAILED(check_equal(text.stored.settings, wanted, destination));
  return text;
}

// Returns the passes of a full preset, with their paths as the file spells them.
std::vector<Pass> passes_as_written(const StoredPreset& file) {
  std::vector<Pass> passes = file.settings.passes;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    passes[i].path = file.top().find("shader" + std::to_string(i))->value;
    std::ranges::replace(passes[i].path, '\\', '/');
  }
  return passes;
}

}  // namespace

Result<PresetText> Revision::with_same_passes() const {
  ConfigEditor editor = editor_for(old);
  return finish(editor, wanted, destination);
}

Result<PresetText> Revision::with_reference(const std::string& written) const {
  ConfigEditor editor = editor_for(old);
  editor.set_reference(written);
  std::set<std::string> useful;
  add_names(useful, wanted.parameters);
  // A full preset lists every texture, but a simple one only those that its author has chosen.
  if (old != nullptr && !old->stored.is_full()) add_names(useful, wanted.textures);
  editor.erase_if([&](const std::string& key) { return !useful.contains(key); });
  return finish(editor, wanted, destination);
}

Result<PresetText> Revision::with_own_passes(const TextByKey& spellings) const {
  const auto path_to = [&](const std::string& subject, const std::string& target) {
    const auto found = spellings.find(subject);
    return destination.path_to(target, found == spellings.end() ? "" : found->second);
  };
  ConfigEditor editor = editor_for(old);
  editor.erase_references();
  if (replaces_other_preset) {
    std::set<std::string> useful = presets::keys_of({wanted.passes, wanted.textures});
    add_names(useful, wanted.parameters);
    add_names(useful, wanted.textures);
    editor.erase_if([&](const std::string& key) { return !useful.contains(key); });
  }

  const bool was_full = old != nullptr && old->stored.is_full();
  const Preset before = was_full ? old->stored.settings : Preset{};
  const std::vector<Pass> written = was_full ? passes_as_written(old->stored) : std::vector<Pass>{};
  std::vector<Pass> passes = wanted.passes;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    // A shader keeps its spelling, with any wildcards, even if its pass has moved.
    std::optional<std::string> spelling;
    for (std::size_t k = 0; k < written.size(); ++k) {
      if (destination.real_path(before.passes[k].path) == destination.real_path(passes[i].path) &&
          (!spelling || k == i))
        spelling = written[k].path;
    }
    passes[i].path = spelling ? *spelling : path_to(passes[i].path, passes[i].path);
  }
  std::vector<Texture> textures = wanted.textures;
  for (Texture& texture : textures) texture.path = path_to(texture.name, texture.path);
  presets::write_chain(editor, {written, before.textures}, {passes, textures});
  return finish(editor, wanted, destination);
}

}  // namespace halation::loader
