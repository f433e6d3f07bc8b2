#include "presets/writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <set>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/text.hpp"
#include "presets/vocabulary.hpp"

namespace halation::presets {
namespace {

constexpr std::string_view kEndsValue("\"\n\r\0", 4);

constexpr std::string_view kSharedKey = "two things would share this key";

// Formats a number with six decimals, as RetroArch does, unless that would change its value.
std::string number(float value) {
  std::string text = fmt::format("{:.6f}", value);
  std::string_view view = text;
  return consume_float(view) == value ? text : fmt::format("{}", value);
}

class PresetWriter {
 public:
  explicit PresetWriter(const std::string& folder) : folder_(folder) {}

  void add(const std::string& key, std::string_view value) {
    if (key.empty() || key.find_first_of(" \t\v\f#") != std::string::npos ||
        key.find_first_of(kEndsValue) != std::string::npos || key.starts_with("//") ||
        key.starts_with("/*")) {
      fail(key, "a key cannot hold a blank, a quote, '#' or a line break");
    }
    if (!written_.emplace(key, value).second) fail(key, kSharedKey);
    text_ += fmt::format("{} = {}\n", key, quoted(value));
  }

  void add_flag(const std::string& key, bool value) { add(key, value ? "true" : "false"); }
  void add_path(const std::string& key, const std::string& path) { add(key, relative(path)); }
  void add_reference(const std::string& path) {
    text_ += fmt::format("#reference {}\n", quoted(relative(path)));
  }
  void add_gap() { text_ += '\n'; }

  void add_pass(const Pass& pass, const std::string& index) {
    const PassSettings& settings = pass.settings;
    add_gap();
    for (const char* key : kPassKeys) reserved_.insert(key + index);
    add_path("shader" + index, pass.path);
    if (!settings.alias.empty()) add("alias" + index, settings.alias);
    if (settings.filter != Filter::Unspecified)
      add_flag("filter_linear" + index, settings.filter == Filter::Linear);
    add("wrap_mode" + index, name_of(kWraps, settings.wrap));
    for (const auto& [key, is_set] : {std::pair{"mipmap_input", settings.mipmap_input},
                                      {"srgb_framebuffer", settings.srgb_framebuffer},
                                      {"float_framebuffer", settings.float_framebuffer},
                                      {"rgb10_framebuffer", settings.rgb10_framebuffer}}) {
      if (is_set) add_flag(key + index, true);
    }
    if (settings.frame_count_mod != 0)
      add("frame_count_mod" + index, std::to_string(settings.frame_count_mod));
    if (!settings.scaled) return;
    for (const auto& [axis, scale] :
         {std::pair{"_x", settings.scale_x}, {"_y", settings.scale_y}}) {
      add("scale_type" + (axis + index), name_of(kScaleTypes, scale.type));
      add("scale" + (axis + index), scale.type == ScaleType::Absolute
                                        ? fmt::format("{:.0f}", scale.value)
                                        : number(scale.value));
    }
  }

  void add_textures(std::span<const Texture> textures) {
    reserved_.insert("textures");
    if (textures.empty()) return;
    for (const Texture& texture : textures) {
      if (texture.name.find(';') != std::string::npos)
        fail(texture.name, "a texture's name cannot hold ';'");
    }
    add_gap();
    add("textures", fmt::format("{}", fmt::join(names_in(textures), ";")));
    for (const Texture& texture : textures) {
      add_path(texture.name, texture.path);
      add_flag(texture.name + "_linear", texture.linear);
      add_flag(texture.name + "_mipmap", texture.mipmap);
      add(texture.name + "_wrap_mode", name_of(kWraps, texture.wrap));
    }
  }

  void add_parameter(const Parameter& parameter) {
    // If a parameter has the same name as another key, loading would read that key as its value.
    if (const auto other = written_.find(parameter.name); other != written_.end()) {
      std::string_view text = other->second;
      if (consume_float(text).value_or(0) != parameter.value) fail(parameter.name, kSharedKey);
    } else if (parameter.value != parameter.initial) {
      if (!std::isfinite(parameter.value)) fail(parameter.name, "its value is not a finite number");
      if (reserved_.contains(parameter.name)) fail(parameter.name, kSharedKey);
      add(parameter.name, number(parameter.value));
    }
  }

  Result<std::string> finish(std::span<const Parameter> parameters) {
    add_gap();
    for (const Parameter& parameter : parameters) add_parameter(parameter);
    if (text_.ends_with("\n\n")) text_.pop_back();
    if (error_) return *error_;
    return std::move(text_);
  }

 private:
  std::string quoted(std::string_view value) {
    if (value.find_first_of(kEndsValue) != std::string::npos)
      fail(value, "a value cannot hold a quote or a line break");
    return fmt::format("\"{}\"", value);
  }

  std::string relative(const std::string& path) {
    const std::string way = path::relative(folder_, path);
    if (way.find('\\') != std::string::npos) fail(way, "a backslash would be read as a separator");
    const bool looks_anchored = way.starts_with(":/") || way.starts_with("~/");
    return looks_anchored ? "./" + way : way;
  }

  void fail(std::string_view what, std::string_view why) {
    if (!error_)
      error_ = error(Code::CannotSave, "'{}' cannot be written into a preset: {}", what, why);
  }

  const std::string& folder_;
  std::string text_;
  std::map<std::string, std::string> written_;
  std::set<std::string> reserved_;  // Keys that would change a setting if they were written.
  std::optional<Diagnostic> error_;
};

}  // namespace

Result<std::string> write_full_preset(const std::string& folder, std::span<const Pass> passes,
                                      std::span<const Texture> textures,
                                      std::span<const Parameter> parameters, HdrMode hdr_mode) {
  PresetWriter writer(folder);
  writer.add("shaders", std::to_string(passes.size()));
  if (hdr_mode != HdrMode::Auto) writer.add(kHdrModeKey, name_of(kHdrModes, hdr_mode));
  for (std::size_t i = 0; i < passes.size(); ++i) writer.add_pass(passes[i], std::to_string(i));
  writer.add_textures(textures);
  return writer.finish(parameters);
}

Result<std::string> write_simple_preset(const std::string& folder, const std::string& base,
                                        std::span<const Texture> textures,
                                        std::span<const Parameter> parameters,
                                        std::optional<HdrMode> hdr_mode) {
  PresetWriter writer(folder);
  writer.add_reference(base);
  if (hdr_mode) writer.add(kHdrModeKey, name_of(kHdrModes, *hdr_mode));
  for (const Texture& texture : textures) writer.add_path(texture.name, texture.path);
  return writer.finish(parameters);
}

}  // namespace halation::presets
