#include "loader/programs/copy_program.hpp"

#include "core/errors.hpp"
#include "loader/programs/assembly.hpp"
#include "targets/languages.hpp"

namespace halation::loader {

Result<CompiledPreset<AnyTarget>> compile_copy_program(const Context& context,
                                                       std::span<const AnyTarget> targets,
                                                       const std::atomic<bool>& is_cancelled) {
  const CompileOptions options{.cancel = &is_cancelled};
  ProgramStore programs(ContextState::of(context), options);
  const Preset empty{.origin = std::make_shared<SourceOrigin>()};
  const Preset* const presets[] = {&empty};
  RETURN_IF_FAILED(targets::check_target(targets.front()));
  const AnyTarget chosen = programs.best_cached(empty, targets);
  RETURN_IF_FAILED(programs.build(presets, {chosen}));
  Diagnostics diagnostics;
  auto compiled = assemble(empty, chosen, programs, diagnostics);
  if (!compiled) return diagnostics.back();
  return *std::move(compiled);
}

}  // namespace halation::loader
