#include "loader/programs/compile.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "loader/parameters.hpp"
#include "loader/programs/assembly.hpp"
#include "loader/programs/baking.hpp"
#include "loader/textures.hpp"
#include "targets/languages.hpp"

namespace halation::loader {
namespace {

Result<> check_baking(const Preset& preset, const CompileOptions& options) {
  for (const std::string& name : options.live_parameters) {
    if (std::ranges::find(preset.parameters, name, &Parameter::name) == preset.parameters.end())
      return in_file(preset.path, unknown_parameter(preset, name));
  }
  return check_bakeable(preset, options);
}

// Returns `target` and then its alternatives.
Result<std::vector<AnyTarget>> acceptable_targets(AnyTarget target, const CompileOptions& options) {
  std::vector<AnyTarget> all{target};
  all.insert(all.end(), options.alternative_targets.begin(), options.alternative_targets.end());
  for (const AnyTarget each : all) {
    RETURN_IF_FAILED(targets::check_target(each));
    if (each.language == target.language) continue;
    return error(Code::BadTarget, "{} cannot be an alternative to {}, which is another language",
                 to_string(each), to_string(target));
  }
  return all;
}

}  // namespace

Result<CompiledPreset<AnyTarget>> compile_preset(ContextState& context, ProgramStore& programs,
                                                 Preset preset, AnyTarget target) {
  const CompileOptions& options = programs.options();
  if (!preset.origin || preset.passes.empty())
    return error(Code::BadArgument, "only a preset that was opened can be compiled");
  ASSIGN_OR_RETURN(const auto acceptable, acceptable_targets(target, options));
  RETURN_IF_FAILED(check_baking(preset, options));
  TextureStore textures(context.options.load_budget, /*keep_pixels=*/true);
  std::vector<std::function<void()>> side_tasks;
  if (options.decode_textures) RETURN_IF_FAILED(textures.queue_decoding(preset, side_tasks));

  const Preset* const presets[] = {&preset};
  const AnyTarget chosen = programs.best_cached(preset, acceptable);
  RETURN_IF_FAILED(programs.build(presets, {chosen}, std::move(side_tasks), options.progress));
  Diagnostics diagnostics;
  auto compiled = assemble(preset, chosen, programs, diagnostics);
  // An alternative may lack a feature that one of the uncached passes needs.
  if (!compiled && chosen != target && has_sources(preset)) {
    diagnostics.clear();
    RETURN_IF_FAILED(programs.build(presets, {target}, {}, options.progress));
    compiled = assemble(preset, target, programs, diagnostics);
  }

  if (compiled && options.decode_textures) compiled->images = textures.images(preset, diagnostics);
  for (const Diagnostic& each : diagnostics) {
    if (each.severity == Severity::Error) return each;
    context.options.log(each);
    preset.warnings.push_back(each);
  }
  compiled.value().baked = baked_parameters(preset, options);
  compiled->preset = std::move(preset);
  return *std::move(compiled);
}

Result<CompiledPreset<AnyTarget>> compile_outline(const Context& context, const Preset& preset,
                                                  AnyTarget target, const CompileOptions& options) {
  ProgramStore programs(ContextState::of(context), options);
  programs.allow_outlines();
  return compile_preset(ContextState::of(context), programs, preset, target);
}

Result<CompiledPreset<AnyTarget>> compile_selection(const Context& context, const Preset& preset,
                                                    AnyTarget target, const CompileOptions& options,
                                                    const PassSelection& selection) {
  ProgramStore programs(ContextState::of(context), options, &selection);
  return compile_preset(ContextState::of(context), programs, preset, target);
}

}  // namespace halation::loader
