#include "loader/open/pack_settings.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "presets/preset_keys.hpp"

namespace halation::loader {

Result<Preset> with_settings(Preset packed, const presets::ReferenceTree& tree,
                             Diagnostics& warnings, bool lint) {
  std::vector<Parameter> wanted = packed.parameters;
  ASSIGN_OR_RETURN(const auto setters, presets::apply_values(tree, wanted, warnings));
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (setters[i] == nullptr) continue;
    // A later pack may have baked the parameter, and the user's other values should still load.
    if (const Result<> set = packed.set_parameter(wanted[i].name, wanted[i].value); !set)
      warnings.push_back(setters[i]->at_line(warning(Code::IgnoredKey, "{}", set.error().message)));
  }
  presets::PresetKeys keys;
  if (const HdrMode mode = presets::read_hdr_mode(tree, wanted, keys, warnings);
      mode != HdrMode::Auto)
    packed.hdr_mode = mode;
  if (!lint) return packed;
  for (const presets::Layer& layer : tree.layers) {
    for (const presets::ConfigLine* entry : layer.entries) {
      if (keys.used.contains(entry) || std::ranges::count(wanted, entry->key, &Parameter::name) > 0)
        continue;
      warnings.push_back(entry->at_line(
          warning(Code::IgnoredKey,
                  "'{}' has no effect, since only the parameters of a pack's preset can be set",
                  entry->key)));
    }
  }
  return packed;
}

Diagnostic at_reference(const presets::ReferenceTree& tree, Diagnostic cause) {
  for (const presets::Layer& layer : tree.layers) {
    if (!layer.references.empty() &&
        layer.references.front()->location() == tree.root().chain.front())
      return layer.with_chain(layer.references.front()->at_line(std::move(cause)));
  }
  return cause;
}

}  // namespace halation::loader
