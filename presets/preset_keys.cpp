#include "presets/preset_keys.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "presets/vocabulary.hpp"

namespace halation::presets {
namespace {

// Reads a number as RetroArch does, and warns if the author probably meant a different one.
template <class Number>
Number read_number(const ConfigLine& line,
                   std::optional<Number> (*consume_number)(std::string_view&),
                   Diagnostics& warnings) {
  std::string_view rest = line.value;
  const std::optional<Number> number = consume_number(rest);
  if (!number) {
    warnings.push_back(line.at_line(
        warning(Code::MisreadValue, "'{}' is not a number, so {} is 0", line.value, line.key)));
  } else if (rest.size() > 1 && rest[0] == ',' && is_digit(rest[1])) {
    warnings.push_back(line.at_line(
        warning(Code::MisreadValue, "'{}' is read as {}; write a decimal point, not a comma",
                line.value, *number)));
  }
  return number.value_or(0);
}

class KeyReader {
 public:
  KeyReader(const ReferenceTree& tree, PathResolver& paths, Diagnostics& warnings)
      : tree_(tree), paths_(paths), warnings_(warnings) {
    for (const ConfigLine* entry : tree.root().entries) entries_.try_emplace(entry->key, entry);
  }

  Result<PresetKeys> read() {
    ASSIGN_OR_RETURN(const std::size_t count, read_pass_count());
    for (std::size_t index = 0; index < count; ++index) {
      auto pass = read_pass(std::to_string(index));
      if (!pass) {
        Diagnostic failure = tree_.root().with_chain(pass.error());
        failure.pass = static_cast<int>(index);
        return failure;
      }
      keys_.passes.push_back(*std::move(pass));
    }
    RETURN_IF_FAILED(read_textures());
    warn_of_foreign_keys();
    return std::move(keys_);
  }

 private:
  const ConfigLine* take(const std::string& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    keys_.used.insert(found->second);
    return found->second;
  }

  // The key for both axes wins over the one for a single axis.
  const ConfigLine* take_for_axis(const char* stem, const char* axis, const std::string& index) {
    const ConfigLine* joint = take(stem + index);
    const ConfigLine* line =
        joint != nullptr && !joint->value.empty() ? joint : take(stem + (axis + index));
    return line != nullptr && !line->value.empty() ? line : nullptr;
  }

  std::optional<bool> take_bool(const std::string& key) {
    const ConfigLine* line = take(key);
    if (line == nullptr) return std::nullopt;
    if (line->value == "true" || line->value == "1") return true;
    if (line->value == "false" || line->value == "0") return false;
    warnings_.push_back(line->at_line(warning(
        Code::MisreadValue, "'{}' is ignored; write true or false, in lower case", line->value)));
    return std::nullopt;
  }

  Wrap take_wrap(const std::string& key) {
    const ConfigLine* line = take(key);
    if (line == nullptr) return Wrap::ClampToBorder;
    if (const auto wrap = value_of(kWraps, line->value)) return *wrap;
    warnings_.push_back(line->at_line(
        warning(Code::MisreadValue, "'{}' is not a valid wrap mode, so clamp_to_border is used{}",
                line->value, suggestion(line->value, names_in(kWraps)))));
    return Wrap::ClampToBorder;
  }

  Result<std::size_t> read_pass_count() {
    const Layer& root = tree_.root();
    const ConfigLine* line = take("shaders");
    if (line == nullptr) {
      const std::string extension = path::extension(root.file->path);
      if (extension != ".slangp" && extension != ".params") {
        return root.with_chain(in_file(
            root.file->path, error(Code::NoPasses,
                                   "this is neither a .slang shader nor a preset with passes; if "
                                   "it is an include, name the shader that includes it")));
      }
      return root.with_chain(
          in_file(root.file->path,
                  error(Code::NoPasses,
                        "there is no 'shaders' key and no #reference, so this file has no passes; "
                        "a file that only sets values must be referenced by another preset")));
    }
    const std::int64_t count = read_number(*line, consume_integer, warnings_);
    if (count < 1)
      return root.with_chain(line->at_line(error(Code::NoPasses, "'shaders' must be at least 1")));
    if (static_cast<std::uint64_t>(count) > limits::kPasses) {
      return root.with_chain(line->at_line(
          error(Code::Limit, "{} passes exceed the limit of {}", count, limits::kPasses)));
    }
    return static_cast<std::size_t>(count);
  }

  Result<Pass> read_pass(const std::string& index) {
    const ConfigLine* shader = take("shader" + index);
    if (shader == nullptr) {
      const ConfigLine& count = *take("shaders");
      return count.at_line(error(Code::MissingKey, "there are {} passes, but no 'shader{}' key",
                                 count.value, index));
    }
    Pass pass;
    ASSIGN_OR_RETURN(pass.path, paths_.resolve(*shader, tree_.root().file->path));
    PassSettings& settings = pass.settings;
    if (const auto linear = take_bool("filter_linear" + index)) {
      settings.filter = *linear ? Filter::Linear : Filter::Nearest;
    }
    settings.wrap = take_wrap("wrap_mode" + index);
    settings.srgb_framebuffer = take_bool("srgb_framebuffer" + index).value_or(false);
    settings.float_framebuffer = take_bool("float_framebuffer" + index).value_or(false);
    settings.rgb10_framebuffer = take_bool("rgb10_framebuffer" + index).value_or(false);
    settings.mipmap_input = take_bool("mipmap_input" + index).value_or(false);
    if (const ConfigLine* line = take("frame_count_mod" + index)) {
      settings.frame_count_mod =
          static_cast<std::uint32_t>(read_number(*line, consume_integer, warnings_));
    }
    if (const ConfigLine* line = take("alias" + index)) settings.alias = read_alias(*line);

    const ConfigLine* type_x = take_for_axis("scale_type", "_x", index);
    const ConfigLine* type_y = take_for_axis("scale_type", "_y", index);
    settings.scaled = type_x != nullptr || type_y != nullptr;
    if (settings.scaled) {
      const ConfigLine* x = take_for_axis("scale", "_x", index);
      const ConfigLine* y = take_for_axis("scale", "_y", index);
      ASSIGN_OR_RETURN(settings.scale_x, read_scale(type_x, x));
      // If both axes use the same keys, read them only once, so that warnings are not repeated.
      ASSIGN_OR_RETURN(settings.scale_y,
                       type_x == type_y && x == y ? settings.scale_x : read_scale(type_y, y));
    }
    return pass;
  }

  std::string_view read_alias(const ConfigLine& line) {
    const std::string_view alias = trim(line.value);
    if (alias != line.value && !alias.empty()) {
      warnings_.push_back(line.at_line(warning(
          Code::NotInRetroArch,
          "RetroArch keeps the spaces around the alias '{}', so no shader finds it", alias)));
    }
    return alias;
  }

  Result<Scale> read_scale(const ConfigLine* type, const ConfigLine* value) {
    Scale scale;
    if (type != nullptr) {
      const auto known = value_of(kScaleTypes, type->value);
      if (!known) {
        return type->at_line(
            error(Code::BadValue, "'{}' is not a valid scale type (source, viewport or absolute){}",
                  type->value, suggestion(type->value, names_in(kScaleTypes))));
      }
      scale.type = *known;
      if (scale.type == ScaleType::Original) {
        warnings_.push_back(type->at_line(
            warning(Code::NotInRetroArch, "RetroArch refuses the scale type 'original'")));
      }
    }
    if (scale.type == ScaleType::Absolute) scale.value = 0;
    const auto warn_if_empty = [&](const ConfigLine* line) {
      if (line == nullptr || scale.value > 0) return;
      warnings_.push_back(line->at_line(warning(
          Code::MisreadValue, "the scale is {}, so the pass is one pixel across", scale.value)));
    };
    if (value == nullptr) {
      warn_if_empty(type);
      return scale;
    }
    scale.value = scale.type == ScaleType::Absolute
                      ? static_cast<float>(read_number(*value, consume_integer, warnings_))
                      : read_number(*value, consume_float, warnings_);
    if (!(std::abs(scale.value) <= limits::kImageSide)) {
      return value->at_line(error(Code::Limit,
                                  "a scale of '{}' gives no image within the limit of {} a side",
                                  value->value, limits::kImageSide));
    }
    warn_if_empty(value);
    return scale;
  }

  Result<> read_textures() {
    const ConfigLine* list = take("textures");
    if (list == nullptr) return {};
    const auto names = split(list->value, ';');
    if (names.size() > limits::kTextures) {
      return list->at_line(error(Code::Limit, "{} textures exceed the limit of {}", names.size(),
                                 limits::kTextures));
    }
    for (const std::string_view name : names) {
      Texture texture{std::string(name)};
      if (std::ranges::count(names, name) > 1)
        return list->at_line(error(Code::NameClash, "the texture '{}' is listed twice", name));
      if (take(texture.name) == nullptr) {
        return tree_.root().with_chain(list->at_line(
            error(Code::MissingKey, "the texture '{}' is listed, but no key gives its path{}", name,
                  name == trim(name) ? "" : "; spaces in the list count as part of a name")));
      }
      ASSIGN_OR_RETURN(texture.path, read_texture_path(name));
      texture.linear = take_bool(texture.name + "_linear").value_or(true);
      texture.mipmap = take_bool(texture.name + "_mipmap").value_or(false);
      texture.wrap = take_wrap(texture.name + "_wrap_mode");
      keys_.textures.push_back(std::move(texture));
    }
    return {};
  }

  // The last layer that names the texture wins, so only that layer's path has to exist.
  Result<std::string> read_texture_path(std::string_view name) {
    const auto layer = std::find_if(tree_.layers.rbegin(), tree_.layers.rend(),
                                    [&](const Layer& each) { return each.find(name) != nullptr; });
    auto path = paths_.resolve(*layer->find(name), layer->file->path);
    if (!path) return layer->with_chain(path.error());
    return path;
  }

  // Warns of keys that do nothing here but work in other implementations, since an author may well
  // expect them to work.
  void warn_of_foreign_keys() {
    constexpr std::pair<const char*, const char*> kForeignKeys[] = {
        {"texture_wrap_mode", "wrap_mode"},
        {"repeat_mode", "wrap_mode"},
        {"mipmap", "mipmap_input"}};
    const auto warn = [&](const std::string& key, const std::string& meant) {
      if (const ConfigLine* line = take(key)) {
        warnings_.push_back(line->at_line(
            warning(Code::IgnoredKey, "'{}' does nothing; did you mean '{}'?", key, meant)));
      }
    };
    for (std::size_t pass = 0; pass < keys_.passes.size(); ++pass) {
      const std::string index = std::to_string(pass);
      for (const auto& [foreign, meant] : kForeignKeys) warn(foreign + index, meant + index);
    }
    for (const Texture& texture : keys_.textures) {
      warn(texture.name + "_repeat_mode", texture.name + "_wrap_mode");
      warn("filter_" + texture.name, texture.name + "_linear");
    }
    for (const ConfigLine* line : tree_.root().entries) {
      if (!line->value.ends_with(".png") && !line->value.ends_with(".jpg")) continue;
      if (entries_[line->key] != line || !keys_.used.insert(line).second) continue;
      warnings_.push_back(line->at_line(
          warning(Code::IgnoredKey, "'{}' does nothing unless 'textures' lists it", line->key)));
    }
  }

  const ReferenceTree& tree_;
  PathResolver& paths_;
  Diagnostics& warnings_;
  std::unordered_map<std::string_view, const ConfigLine*> entries_;
  PresetKeys keys_;
};

}  // namespace

Result<PresetKeys> read_keys(const ReferenceTree& tree, PathResolver& paths,
                             Diagnostics& warnings) {
  if (tree.pack) return PresetKeys{.passes = {{tree.root().file->path}}};
  return KeyReader(tree, paths, warnings).read();
}

HdrMode read_hdr_mode(const ReferenceTree& tree, const std::vector<Parameter>& parameters,
                      PresetKeys& keys, Diagnostics& warnings) {
  HdrMode mode = HdrMode::Auto;
  if (std::ranges::count(parameters, kHdrModeKey, &Parameter::name) > 0 ||
      std::ranges::count(keys.textures, kHdrModeKey, &Texture::name) > 0)
    return mode;
  for (const Layer& layer : tree.layers) {
    const ConfigLine* line = layer.find(kHdrModeKey);
    if (line == nullptr) continue;
    const bool is_new = keys.used.insert(line).second;
    const auto known = value_of(kHdrModes, line->value);
    mode = known.value_or(mode);
    if (known || !is_new) continue;
    warnings.push_back(line->at_line(
        warning(Code::MisreadValue, "'{}' is ignored; write auto, 0, 1 or 2", line->value)));
  }
  return mode;
}

Result<std::vector<const ConfigLine*>> apply_values(const ReferenceTree& tree,
                                                    std::vector<Parameter>& parameters,
                                                    Diagnostics& warnings) {
  std::unordered_map<std::string_view, std::size_t> indices(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) indices.emplace(parameters[i].name, i);

  std::vector<const ConfigLine*> setters(parameters.size());
  for (const Layer& layer : tree.layers) {
    // Go backwards, so that the first of a file's duplicate entries wins.
    for (auto entry = layer.entries.rbegin(); entry != layer.entries.rend(); ++entry) {
      const auto found = indices.find((*entry)->key);
      if (found != indices.end()) setters[found->second] = *entry;
    }
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (setters[i] == nullptr) continue;
    parameters[i].value = read_number(*setters[i], consume_float, warnings);
    if (!std::isfinite(parameters[i].value)) {
      return setters[i]->at_line(
          error(Code::BadValue, "'{}' is not a finite number", setters[i]->value));
    }
  }
  return setters;
}

}  // namespace halation::presets
