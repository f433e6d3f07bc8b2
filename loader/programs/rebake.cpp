#include "loader/programs/rebake.hpp"

#include "core/errors.hpp"
#include "loader/programs/assembly.hpp"

namespace halation::loader {

Result<RebakedPasses> rebake(const Context& context, Preset preset, AnyTarget target,
                             const reflect::BakedValues& values, const PassSelection& selection,
                             const std::atomic<bool>* cancel) {
  CompileOptions options{.bake = true, .cancel = cancel};
  for (Parameter& parameter : preset.parameters) {
    const auto baked = values.find(parameter.name);
    if (baked != values.end()) parameter.value = baked->second;
    if (baked == values.end()) options.live_parameters.push_back(parameter.name);
  }
  ProgramStore programs(ContextState::of(context), options, &selection);
  const Preset* const presets[] = {&preset};
  RETURN_IF_FAILED(programs.build(presets, {target}, {}, {}));
  ASSIGN_OR_RETURN(const auto resolver,
                   reflect::NameResolver::of(preset.passes, preset.textures, preset.parameters));

  // The first compile has already reported these.
  Diagnostics warnings;
  RebakedPasses passes;
  const auto assemble_all = [&](std::size_t /*index*/) {
    for (const auto& [pass, sizes] : selection.passes)
      passes.emplace(pass, assemble_one(preset, pass, target, programs, resolver, warnings));
  };
  // A pack's SPIR-V is rewritten here, which recurses, and so needs a worker's stack.
  const bool may_rewrite = !has_sources(preset) && target == Spirv{};
  may_rewrite ? Services::of(context).scheduler->for_each(1, assemble_all) : assemble_all(0);
  return passes;
}

}  // namespace halation::loader
