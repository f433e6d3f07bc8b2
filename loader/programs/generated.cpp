#include "loader/programs/generated.hpp"

#include "loader/open/source_origin.hpp"
#include "loader/programs/compiler.hpp"
#include "loader/services.hpp"

namespace halation::loader {

Result<std::vector<CompiledPass<AnyTarget>>> compile_generated(
    const Context& context, const Preset& preset, std::span<const GeneratedShader> shaders,
    AnyTarget target, const std::atomic<bool>& is_cancelled) {
  std::vector<ShaderJob> jobs;
  for (const GeneratedShader& shader : shaders) {
    jobs.push_back({.reader = &sources_of(preset).text->shaders,
                    .path = preset.path,
                    .targets = {target},
                    .linked = LinkedCode{shader.modules, {}, {}},
                    .samplers = {shader.samplers}});
  }
  if (!run_compiler(*Services::of(context).scheduler,
                    {.jobs = jobs, .is_cancelled = [&] { return is_cancelled.load(); }}))
    return error(Code::Cancelled, "cancelled");
  std::vector<CompiledPass<AnyTarget>> passes;
  for (const ShaderJob& job : jobs) {
    ASSIGN_OR_RETURN(const auto stored, job.results.at(0));
    passes.push_back(
        {.program = {stored, &stored->program}, .is_opaque = stored->shader_interface.is_opaque});
  }
  return passes;
}

}  // namespace halation::loader
