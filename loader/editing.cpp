#include "loader/editing.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files/path.hpp"
#include "core/limits.hpp"
#include "core/os/os.hpp"
#include "core/rounding.hpp"
#include "loader/open/opener.hpp"
#include "presets/writer.hpp"
#include "reflect/name_resolver.hpp"

namespace halation::loader {
namespace {

Result<> require_sources(const Preset& preset) {
  if (preset.origin && preset.origin->sources() != nullptr) return {};
  return in_file(preset.path,
                 error(Code::CannotSave,
                       "a preset from a pack has no files, so it cannot be combined or saved"));
}

// A value that is merely the shader's default does not override the other preset's choice.
void carry_values(const Preset& from, Preset& to, std::vector<bool>& sets_value) {
  std::map<std::string_view, float> values;
  for (std::size_t i = 0; i < from.parameters.size(); ++i) {
    const Parameter& parameter = from.parameters[i];
    const bool is_set =
        i < from.origin->sources()->sets_value.size() && from.origin->sources()->sets_value[i];
    if (is_set || parameter.value != parameter.initial) values[parameter.name] = parameter.value;
  }
  for (std::size_t i = 0; i < to.parameters.size(); ++i) {
    const auto value = values.find(to.parameters[i].name);
    if (value == values.end()) continue;
    to.parameters[i].value = value->second;
    sets_value[i] = true;
  }
}

bool differs_only_in_values(const Preset& preset, const Preset& base) {
  return preset.passes == base.passes &&
         std::ranges::equal(preset.parameters, base.parameters, {}, &Parameter::name,
                            &Parameter::name) &&
         std::ranges::equal(preset.textures, base.textures,
                            [](Texture texture, const Texture& other) {
                              texture.path = other.path;
                              return texture == other;
                            });
}

// Returns the preset that a simple preset saved at `path` can #reference, if there is one.
std::optional<Preset> find_base(ContextState& context, const Preset& preset,
                                const std::string& path) {
  const FileSystem& files = *context.options.files;
  const std::string real = files.canonical(path);
  const auto is_overwritten = [&](const std::string& other) {
    return files.canonical(other) == real;
  };
  if (preset.path.empty() || preset.origin->sources()->is_lone_shader) return std::nullopt;
  const std::string& base_path =
      is_overwritten(preset.path) ? preset.origin->sources()->first_reference : preset.path;
  if (base_path.empty()) return std::nullopt;
  Diagnostics ignored;
  auto base = Opener(context).open(base_path, {preset.origin->sources()->wildcards}, ignored);
  if (!base || std::ranges::any_of(base->origin->sources()->preset_paths, is_overwritten) ||
      !differs_only_in_values(preset, *base)) {
    return std::nullopt;
  }
  // The saved preset adds one level of #reference, which must stay within the limit.
  if (base->origin->sources()->reference_depth >= limits::kReferenceDepth) return std::nullopt;
  return *std::move(base);
}

Result<> check_destination(const FileSystem& files, const Preset& preset, const std::string& path) {
  std::vector<std::string> needed = preset.origin->sources()->shaders->paths;
  for (const Texture& texture : preset.textures) needed.push_back(texture.path);
  const std::string real = files.canonical(path);
  for (const std::string& other : needed) {
    if (files.canonical(other) == real)
      return in_file(path,
                     error(Code::CannotSave,
                           "this would overwrite one of the preset's own shaders or textures"));
    if (path::is_absolute(path) && !path::is_absolute(other)) {
      return in_file(
          path,
          error(Code::CannotSave,
                "there is no way from here to '{}', which only the host's file callbacks know",
                other));
    }
  }
  return {};
}

Result<std::string> write_preset(const Preset& preset, const std::optional<Preset>& base,
                                 const std::string& folder) {
  if (!base)
    return presets::write_full_preset(folder, preset.passes, preset.textures, preset.parameters,
                                      preset.hdr_mode);
  std::vector<Parameter> values = preset.parameters;
  for (std::size_t i = 0; i < values.size(); ++i) values[i].initial = base->parameters[i].value;
  std::vector<Texture> moved;
  for (std::size_t i = 0; i < preset.textures.size(); ++i) {
    if (preset.textures[i].path != base->textures[i].path) moved.push_back(preset.textures[i]);
  }
  return presets::write_simple_preset(
      folder, base->path, moved, values,
      preset.hdr_mode != base->hdr_mode ? std::optional(preset.hdr_mode) : std::nullopt);
}

}  // namespace

Result<Preset> combine(ContextState& context, const Preset& first, const Preset& second) {
  RETURN_IF_FAILED(require_sources(first));
  RETURN_IF_FAILED(require_sources(second));
  std::vector<Pass> passes = first.passes;
  passes.insert(passes.end(), second.passes.begin(), second.passes.end());
  std::vector<Texture> textures = first.textures;
  for (const Texture& texture : second.textures) {
    if (std::ranges::find(textures, texture.name, &Texture::name) == textures.end())
      textures.push_back(texture);
  }
  if (passes.size() > limits::kPasses || textures.size() > limits::kTextures) {
    return error(Code::Limit, "together the presets pass the limit of {} passes or {} textures",
                 limits::kPasses, limits::kTextures);
  }

  auto origin = std::make_shared<SourceOrigin>();
  Opener opener(context);
  Diagnostics warnings;
  ASSIGN_OR_RETURN(Preset combined,
                   opener.read_shaders(std::move(passes), std::move(textures), *origin, warnings));
  RETURN_IF_FAILED(
      reflect::NameResolver::of(combined.passes, combined.textures, combined.parameters));
  for (const Preset* part : {&first, &second}) {
    carry_values(*part, combined, origin->sets_value);
    for (const std::string& path : part->origin->sources()->preset_paths) {
      // Records the status, so that `has_changed` can compare with it.
      opener.files().status(path);
      origin->preset_paths.push_back(path);
    }
  }
  combined.hdr_mode = second.hdr_mode;  // It describes the last pass.
  combined.warnings = std::move(warnings);
  combined.origin = std::move(origin);
  return combined;
}

Result<SavedText> save_text(ContextState& context, const Preset& preset, const std::string& path,
                            SaveForm form) {
  RETURN_IF_FAILED(require_sources(preset));
  const DefaultRounding rounding;
  const std::string whole_path =
      path.empty() ? "" : path::normalize(context.options.files->absolute(path));
  if (!path.empty())
    RETURN_IF_FAILED(check_destination(*context.options.files, preset, whole_path));
  const auto base =
      form == SaveForm::Simple ? find_base(context, preset, whole_path) : std::nullopt;
  auto text = write_preset(preset, base, std::string(path::folder(whole_path)));
  if (!text) return in_file(whole_path, text.error());
  return SavedText{*std::move(text), base ? SaveForm::Simple : SaveForm::Full};
}

Result<SaveForm> save(ContextState& context, const Preset& preset, const std::string& path,
                      SaveForm form) {
  if (path.empty()) return error(Code::BadArgument, "a preset cannot be saved to an empty path");
  ASSIGN_OR_RETURN(const SavedText saved, save_text(context, preset, path, form));
  RETURN_IF_FAILED(os::write_atomically(path::normalize(context.options.files->absolute(path)),
                                        saved.text, true));
  return saved.form;
}

}  // namespace halation::loader
