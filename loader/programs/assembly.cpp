#include "loader/programs/assembly.hpp"

#include "core/errors.hpp"
#include "reflect/name_resolver.hpp"

namespace halation::loader {
namespace {

std::unique_ptr<reflect::Locator> locator_for(const Preset& preset, std::size_t pass) {
  const std::string& shader = preset.passes[pass].path;
  if (has_sources(preset))
    return std::make_unique<SourceLocator>(sources_of(preset).text->shaders, shader);
  return std::make_unique<reflect::Locator>(shader);
}

Result<CompiledPass<AnyTarget>> assemble_pass(const std::shared_ptr<const StoredProgram>& stored,
                                              std::uint32_t pass,
                                              const reflect::NameResolver& resolver,
                                              const reflect::Locator& locator,
                                              Diagnostics& warnings) {
  auto inputs = resolver.resolve(pass, stored->shader_interface, stored->program.bindings(),
                                 locator, warnings);
  if (!inputs) return locator.in_shader(inputs.error());
  return CompiledPass<AnyTarget>{{stored, &stored->program},
                                 *std::move(inputs),
                                 stored->shader_interface.is_plain_copy,
                                 stored->shader_interface.is_opaque};
}

// The preset's aliases and parameters must not affect the copy shader, so it gets an empty
// resolver.
Result<CompiledPass<AnyTarget>> assemble_copy(const Preset& preset, AnyTarget target,
                                              const ProgramStore& programs) {
  ASSIGN_OR_RETURN(const auto stored, programs.find(preset, preset.passes.size(), target));
  Diagnostics ignored;
  return assemble_pass(stored, 0, reflect::NameResolver(), reflect::Locator(preset.path), ignored);
}

}  // namespace

Result<CompiledPass<AnyTarget>> assemble_one(const Preset& preset, std::uint32_t pass,
                                             AnyTarget target, const ProgramStore& programs,
                                             const reflect::NameResolver& resolver,
                                             Diagnostics& warnings) {
  ASSIGN_OR_RETURN(const auto stored, programs.find(preset, pass, target));
  return assemble_pass(stored, pass, resolver, *locator_for(preset, pass), warnings);
}

std::optional<CompiledPreset<AnyTarget>> assemble(const Preset& preset, AnyTarget target,
                                                  const ProgramStore& programs,
                                                  Diagnostics& diagnostics, bool lenient) {
  const auto fail = [&](const Diagnostic& failure) {
    diagnostics.push_back(in_file(preset.path, failure));
    return std::nullopt;
  };
  auto resolver = reflect::NameResolver::of(preset.passes, preset.textures, preset.parameters);
  if (!resolver) return fail(resolver.error());
  if (lenient) resolver->allow_missing_textures();
  CompiledPreset<AnyTarget> compiled{.target = target};

  for (std::uint32_t i = 0; i < preset.passes.size(); ++i) {
    const ProgramResult stored = programs.find(preset, i, target);
    // If a pack cannot give a program, the pack is at fault and not the pass.
    if (!stored && !has_sources(preset)) return fail(stored.error());
    const std::size_t first_diagnostic = diagnostics.size();
    auto pass = stored ? assemble_pass(*stored, i, *resolver, *locator_for(preset, i), diagnostics)
                       : stored.error();
    if (pass) {
      compiled.passes.push_back(*std::move(pass));
    } else {
      diagnostics.push_back(pass.error());
    }
    for (Diagnostic& each : std::span(diagnostics).subspan(first_diagnostic))
      each.pass = static_cast<int>(i);
  }
  if (compiled.passes.size() < preset.passes.size()) return std::nullopt;
  auto copy = assemble_copy(preset, target, programs);
  if (!copy) return fail(copy.error());
  compiled.copy = *std::move(copy);
  return compiled;
}

}  // namespace halation::loader
