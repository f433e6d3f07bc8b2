#include "presets/writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "presets/vocabulary.hpp"

namespace halation::presets {
namespace {

using Entry = std::pair<std::string, std::string>;
using Entries = std::vector<Entry>;

const char* flag(bool value) { return value ? "true" : "false"; }

Entries sampling_entries(const PassSettings& settings, const std::string& index) {
  Entries entries;
  if (!settings.alias.empty()) entries.emplace_back("alias" + index, settings.alias);
  if (settings.filter != Filter::Unspecified)
    entries.emplace_back("filter_linear" + index, flag(settings.filter == Filter::Linear));
  entries.emplace_back("wrap_mode" + index, name_of(kWraps, settings.wrap));
  for (const auto& [key, is_set] : {std::pair{"mipmap_input", settings.mipmap_input},
                                    {"srgb_framebuffer", settings.srgb_framebuffer},
                                    {"float_framebuffer", settings.float_framebuffer},
                                    {"rgb10_framebuffer", settings.rgb10_framebuffer}}) {
    if (is_set) entries.emplace_back(key + index, flag(true));
  }
  if (settings.frame_count_mod != 0)
    entries.emplace_back("frame_count_mod" + index, std::to_string(settings.frame_count_mod));
  return entries;
}

Entries scale_entries(const PassSettings& settings, const std::string& index) {
  Entries entries;
  if (!settings.scaled) return entries;
  for (const auto& [axis, scale] : {std::pair{"_x", settings.scale_x}, {"_y", settings.scale_y}}) {
    entries.emplace_back("scale_type" + (axis + index), name_of(kScaleTypes, scale.type));
    entries.emplace_back("scale" + (axis + index), scale.type == ScaleType::Absolute
                                                       ? fmt::format("{:.0f}", scale.value)
                                                       : format_number(scale.value));
  }
  return entries;
}

Entries texture_entries(const Texture& texture) {
  return {{texture.name + "_linear", flag(texture.linear)},
          {texture.name + "_mipmap", flag(texture.mipmap)},
          {texture.name + "_wrap_mode", std::string(name_of(kWraps, texture.wrap))}};
}

std::string texture_list(std::span<const Texture> textures) {
  return fmt::format("{}", fmt::join(names_in(textures), ";"));
}

bool has_key(const Entries& entries, const std::string& key) {
  return std::ranges::count(entries, key, &Entry::first) > 0;
}

void write_changes(ConfigEditor& file, const Entries& old, const Entries& wanted) {
  for (const Entry& entry : old) {
    if (!has_key(wanted, entry.first)) file.erase(entry.first);
  }
  for (const Entry& entry : wanted) {
    if (std::ranges::count(old, entry) == 0) file.set(entry.first, entry.second);
  }
}

// A key for both axes wins over the keys for one, and is kept as long as the axes agree.
void write_scale(ConfigEditor& file, const Entries& old, const Entries& wanted,
                 const std::string& index) {
  if (old == wanted) return;
  const std::string stems[] = {"scale_type", "scale"};
  for (std::size_t i = 0; i < std::size(stems); ++i) {
    const std::string joint = stems[i] + index;
    if (wanted.empty()) {
      for (const char* axis : {"", "_x", "_y"}) file.erase(stems[i] + axis + index);
      continue;
    }
    const Entry& x = wanted[i];
    const Entry& y = wanted[i + std::size(stems)];
    if (file.has(joint) && x.second == y.second) {
      if (old.empty() || old[i] != x || old[i + std::size(stems)] != y) file.set(joint, x.second);
      continue;
    }
    file.erase(joint);
    file.set(x.first, x.second);
    file.set(y.first, y.second);
  }
}

void erase_pass(ConfigEditor& file, const std::string& index) {
  for (const char* key : kPassKeys) file.erase(key + index);
}

void write_pass(ConfigEditor& file, const Pass* old, const Pass& wanted, const std::string& index) {
  // Entries for a pass that did not exist have done nothing so far, and must not start to.
  if (old == nullptr) erase_pass(file, index);
  const auto of_old = [&](auto entries_of) {
    return old != nullptr ? entries_of(old->settings, index) : Entries{};
  };
  file.start_paragraph();
  if (old == nullptr || old->path != wanted.path) file.set_path("shader" + index, wanted.path);
  write_changes(file, of_old(sampling_entries), sampling_entries(wanted.settings, index));
  write_scale(file, of_old(scale_entries), scale_entries(wanted.settings, index), index);
}

void write_textures(ConfigEditor& file, std::span<const Texture> old,
                    std::span<const Texture> wanted) {
  for (const Texture& texture : old) {
    if (std::ranges::count(wanted, texture.name, &Texture::name) > 0) continue;
    file.erase(texture.name);
    write_changes(file, texture_entries(texture), {});
  }
  if (wanted.empty()) return file.erase("textures");
  file.start_paragraph();
  if (texture_list(old) != texture_list(wanted)) file.set("textures", texture_list(wanted));
  for (const Texture& texture : wanted) {
    const auto before = std::ranges::find(old, texture.name, &Texture::name);
    const bool is_new = before == old.end();
    if (is_new && !file.has(texture.name)) file.set_path(texture.name, texture.path);
    write_changes(file, is_new ? Entries{} : texture_entries(*before), texture_entries(texture));
  }
}

void check_texture_names(ConfigEditor& file, PassChain chain) {
  std::set<std::string> taken = keys_of(chain);
  for (const Texture& texture : chain.textures) {
    if (texture.name.find(';') != std::string::npos)
      file.refuse(texture.name, "a texture's name cannot contain ';'");
    if (!taken.insert(texture.name).second) file.refuse(texture.name, kSharedKey);
  }
}

}  // namespace

std::string format_number(float value) {
  std::string text = fmt::format("{:.6f}", value);
  std::string_view view = text;
  return consume_float(view) == value ? text : fmt::format("{}", value);
}

std::set<std::string> keys_of(PassChain chain) {
  std::set<std::string> keys{"shaders", "textures"};
  for (std::size_t i = 0; i < chain.passes.size(); ++i) {
    for (const char* key : kPassKeys) keys.insert(key + std::to_string(i));
  }
  for (const Texture& texture : chain.textures) {
    for (const Entry& entry : texture_entries(texture)) keys.insert(entry.first);
  }
  return keys;
}

std::string describe(PassChain chain) {
  std::string text;
  const auto add = [&](const Entries& entries) {
    for (const auto& [key, value] : entries) text += fmt::format("{} = {}\n", key, value);
  };
  for (const Pass& pass : chain.passes) {
    add({Entry("shader", pass.path)});
    add(sampling_entries(pass.settings, {}));
    add(scale_entries(pass.settings, {}));
  }
  for (const Texture& texture : chain.textures) add(texture_entries(texture));
  return text;
}

void write_chain(ConfigEditor& file, PassChain old, PassChain wanted) {
  check_texture_names(file, wanted);
  if (old.passes.size() != wanted.passes.size())
    file.set("shaders", std::to_string(wanted.passes.size()));
  for (std::size_t i = wanted.passes.size(); i < old.passes.size(); ++i)
    erase_pass(file, std::to_string(i));
  for (std::size_t i = 0; i < wanted.passes.size(); ++i) {
    write_pass(file, i < old.passes.size() ? &old.passes[i] : nullptr, wanted.passes[i],
               std::to_string(i));
  }
  write_textures(file, old.textures, wanted.textures);
}

}  // namespace halation::presets
