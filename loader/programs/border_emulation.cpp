#include "loader/programs/border_emulation.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "loader/programs/pass_samplers.hpp"
#include "loader/programs/rebake.hpp"

namespace halation::loader {
namespace {

PassSelection passes_with_borders(const CompiledPreset<AnyTarget>& compiled) {
  PassSelection selection;
  for (std::uint32_t pass = 0; pass < compiled.passes.size(); ++pass) {
    if (is_outline(*compiled.passes[pass].program)) continue;
    const auto& textures = compiled.passes[pass].program->fragment.bindings.textures;
    if (std::ranges::count(samplers_of(compiled.preset, pass, textures), Wrap::ClampToBorder,
                           &targets::SamplerState::wrap) > 0)
      selection.passes[pass] = {};
  }
  return selection;
}

reflect::BakedValues values_baked_into(const CompiledPreset<AnyTarget>& compiled) {
  reflect::BakedValues values;
  const std::vector<Parameter>& parameters = compiled.preset.parameters;
  for (std::size_t i = 0; i < std::min(parameters.size(), compiled.baked.size()); ++i) {
    if (compiled.baked[i]) values[parameters[i].name] = parameters[i].value;
  }
  return values;
}

}  // namespace

Result<SharedPreset> with_border_emulation(const Context& context, SharedPreset compiled,
                                           std::optional<BorderEmulation> border,
                                           const std::atomic<bool>* cancel) {
  if (compiled->border_emulation == border) return compiled;
  auto changed = std::make_shared<CompiledPreset<AnyTarget>>(*compiled);
  changed->border_emulation = border;
  PassSelection selection = passes_with_borders(*compiled);
  selection.border = border;
  // Only a player's plain picture has no origin, and it samples nothing outside its input.
  if (selection.passes.empty() || !compiled->preset.origin) return SharedPreset(std::move(changed));

  ASSIGN_OR_RETURN(const RebakedPasses passes,
                   rebake(context, compiled->preset, compiled->target, values_baked_into(*compiled),
                          selection, cancel));
  bool has_warned = false;
  for (const auto& [pass, result] : passes) {
    if (result) {
      changed->passes[pass] = *result;
      continue;
    }
    Diagnostic failure = in_file_unless_placed(compiled->preset.path, result.error());
    failure.pass = static_cast<int>(pass);
    if (failure.code != Code::TargetNotPacked) return failure;
    failure.severity = Severity::Warning;
    if (!std::exchange(has_warned, true)) context.options().log(failure);
  }
  return SharedPreset(std::move(changed));
}

}  // namespace halation::loader
