// What a preset's files say, read without its shaders.
#pragma once

#include <span>

#include "halation/context.hpp"
#include "loader/open/sources.hpp"

namespace halation::loader {

struct StoredPreset {
  /// Reads the preset at `path`, with the values that it gives to `parameters`.
  static Result<StoredPreset> read(std::shared_ptr<Sources> sources, const std::string& path,
                                   const presets::PathOptions& options,
                                   std::vector<Parameter> parameters);
  /// Returns `preset` as its files stood when it was opened, if it came from one preset file.
  static std::optional<StoredPreset> as_opened(const ContextOptions& context, const Preset& preset);

  const presets::Layer& top() const { return tree.layers.back(); }
  bool is_full() const { return top().references.empty(); }

  /// Returns the files that the first #references lead through, from the top file to the root.
  std::vector<std::string> way_to_passes() const;
  /// Returns the index of the base: the first layer, from the top, that holds more than one
  /// #reference and parameter values.
  std::size_t base_layer() const;
  /// Returns the parameters as the first `layer_count` layers set them.
  std::vector<Parameter> parameters_from(std::size_t layer_count) const;

  std::shared_ptr<Sources> sources;  ///< It owns the text that `tree` points into.
  presets::ReferenceTree tree;
  Preset settings;  ///< It has only what the files set: no origin, and nothing from the pragmas.
};

presets::PathOptions path_options(const ContextOptions& context, const Preset& preset);

}  // namespace halation::loader
