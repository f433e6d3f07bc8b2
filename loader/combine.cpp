#include "loader/combine.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "loader/open/opener.hpp"
#include "reflect/name_resolver.hpp"

namespace halation::loader {
namespace {

Result<> require_sources(const Preset& preset) {
  if (has_sources(preset)) return {};
  return in_file(preset.path, error(Code::CannotSave,
                                    "a preset from a pack has no files, so it cannot be combined"));
}

// A value that is merely the shader's default does not override the other preset's choice.
void carry_values(const Preset& from, Preset& to, std::vector<bool>& sets_value) {
  std::map<std::string_view, float> values;
  for (std::size_t i = 0; i < from.parameters.size(); ++i) {
    const Parameter& parameter = from.parameters[i];
    const bool is_set = i < sources_of(from).sets_value.size() && sources_of(from).sets_value[i];
    if (is_set || parameter.value != parameter.initial) values[parameter.name] = parameter.value;
  }
  for (std::size_t i = 0; i < to.parameters.size(); ++i) {
    const auto value = values.find(to.parameters[i].name);
    if (value == values.end()) continue;
    to.parameters[i].value = value->second;
    sets_value[i] = true;
  }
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
    return error(Code::Limit, "together the presets exceed the limit of {} passes or {} textures",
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
    const SourceOrigin& sources = sources_of(*part);
    if (sources.parts.empty()) origin->parts.push_back(*part);
    origin->parts.insert(origin->parts.end(), sources.parts.begin(), sources.parts.end());
    origin->wildcards.insert(sources.wildcards.begin(), sources.wildcards.end());
    for (const std::string& path : sources.preset_paths) {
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

}  // namespace halation::loader
