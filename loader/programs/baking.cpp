#include "loader/programs/baking.hpp"

#include <set>

#include "core/errors.hpp"
#include "loader/origin.hpp"

namespace halation::loader {

Result<> check_bakeable(const Preset& preset, const CompileOptions& options) {
  const PresetOrigin& origin = *preset.origin;
  if (!options.bake || has_sources(preset) || !origin.fixed_parameters().empty() ||
      preset.parameters.empty())
    return {};
  return in_file(preset.path, error(Code::BakedParameter,
                                    "a pack's code is already compiled, so it cannot be baked; "
                                    "bake it when the pack is made"));
}

std::vector<bool> baked_parameters(const Preset& preset, const CompileOptions& options) {
  const std::span<const std::string> fixed_list = preset.origin->fixed_parameters();
  const std::set<std::string_view> fixed(fixed_list.begin(), fixed_list.end());
  const std::set<std::string_view> live(options.live_parameters.begin(),
                                        options.live_parameters.end());
  const bool bakes_now = options.bake && has_sources(preset);
  std::vector<bool> baked;
  for (const Parameter& parameter : preset.parameters)
    baked.push_back(bakes_now ? !live.contains(parameter.name) : fixed.contains(parameter.name));
  return baked;
}

reflect::BakedValues baked_values(const Preset& preset, const CompileOptions& options) {
  reflect::BakedValues values;
  const std::vector<bool> baked = baked_parameters(preset, options);
  for (std::size_t i = 0; i < baked.size(); ++i) {
    if (baked[i]) values.emplace(preset.parameters[i].name, preset.parameters[i].value);
  }
  return values;
}

}  // namespace halation::loader
