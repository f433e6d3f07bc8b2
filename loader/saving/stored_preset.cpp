#include "loader/saving/stored_preset.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "loader/open/source_origin.hpp"
#include "presets/preset_keys.hpp"
#include "presets/vocabulary.hpp"

namespace halation::loader {
namespace {

Result<std::vector<Parameter>> with_values(const presets::ReferenceTree& tree,
                                           std::vector<Parameter> parameters) {
  for (Parameter& parameter : parameters) parameter.value = parameter.initial;
  Diagnostics ignored;
  RETURN_IF_FAILED(presets::apply_values(tree, parameters, ignored));
  return parameters;
}

}  // namespace

Result<StoredPreset> StoredPreset::read(std::shared_ptr<Sources> sources, const std::string& path,
                                        const presets::PathOptions& options,
                                        std::vector<Parameter> parameters) {
  Diagnostics ignored;
  presets::PathResolver paths(sources->files, options, ignored);
  ASSIGN_OR_RETURN(auto tree, presets::read_reference_tree(path, sources->configs, paths, ignored));
  ASSIGN_OR_RETURN(presets::PresetKeys keys, presets::read_keys(tree, paths, ignored));
  Preset settings{path};
  ASSIGN_OR_RETURN(settings.parameters, with_values(tree, std::move(parameters)));
  settings.hdr_mode = presets::read_hdr_mode(tree, settings.parameters, keys, ignored);
  settings.passes = std::move(keys.passes);
  settings.textures = std::move(keys.textures);
  return StoredPreset{std::move(sources), std::move(tree), std::move(settings)};
}

std::optional<StoredPreset> StoredPreset::as_opened(const ContextOptions& context,
                                                    const Preset& preset) {
  if (!has_sources(preset)) return std::nullopt;
  const SourceOrigin& origin = sources_of(preset);
  if (origin.is_lone_shader || !origin.parts.empty()) return std::nullopt;
  // The origin's snapshot gives the answers that it gave then, and reads nothing again.
  auto stored = read(origin.text, origin.preset_paths.front(), path_options(context, preset),
                     preset.parameters);
  if (!stored) return std::nullopt;
  return *std::move(stored);
}

std::vector<std::string> StoredPreset::way_to_passes() const {
  std::vector<std::string> way{tree.root().file->path};
  for (const Location& reference : tree.root().chain) way.push_back(reference.file);
  std::ranges::reverse(way);
  return way;
}

std::size_t StoredPreset::base_layer() const {
  const auto holds_values_alone = [&](const presets::Layer& layer) {
    const auto is_set = [&](const Texture& texture) { return layer.find(texture.name) != nullptr; };
    return layer.references.size() == 1 && layer.find(presets::kHdrModeKey) == nullptr &&
           std::ranges::none_of(settings.textures, is_set);
  };
  // The layer before a file with one #reference is the file that it refers to.
  std::size_t base = tree.layers.size() - 1;
  while (base > 0 && holds_values_alone(tree.layers[base])) --base;
  return base;
}

std::vector<Parameter> StoredPreset::parameters_from(std::size_t layer_count) const {
  const auto layers = std::span(tree.layers).first(layer_count);
  // A value that is not finite is harmless as long as a later layer overrides it.
  auto parameters = with_values({{layers.begin(), layers.end()}}, settings.parameters);
  return parameters ? *std::move(parameters) : settings.parameters;
}

presets::PathOptions path_options(const ContextOptions& context, const Preset& preset) {
  return {context.root, context.home, sources_of(preset).wildcards};
}

}  // namespace halation::loader
