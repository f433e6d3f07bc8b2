#include "loader/programs/assembly.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "reflect/name_resolver.hpp"
#include "reflect/sampling.hpp"

namespace halation::loader {
namespace {

using Kind = TextureSource::Kind;
using targets::AnyProgram;

bool has_mipmaps(const Preset& preset, TextureSource resolved) {
  if (resolved.kind == Kind::Texture) return preset.textures[resolved.index].mipmap;
  return resolved.kind != Kind::History &&
         reflect::output_has_mipmaps(preset.passes, resolved.index);
}

Wrap wrap_of(const Preset& preset, TextureSource resolved) {
  return resolved.kind == Kind::Texture
             ? preset.textures[resolved.index].wrap
             : preset.passes[reflect::sampling_pass(resolved)].settings.wrap;
}

// Returns the program adapted to the mipmaps and wrap modes of this pass's textures. Only HLSL code
// ever changes.
std::shared_ptr<const AnyProgram> adapt_to_samplers(
    const std::shared_ptr<const StoredProgram>& stored, AnyTarget target, const Preset& preset,
    std::uint32_t pass, const PassInputs& inputs) {
  bool needs_mipmaps = false;
  std::string definitions;
  const std::vector<TextureBinding>& textures = stored->program.fragment.bindings.textures;
  for (std::size_t i = 0; i < textures.size(); ++i) {
    const TextureSource source = reflect::resolve_source(inputs.textures[i], pass);
    needs_mipmaps |= stored->with_mipmaps && has_mipmaps(preset, source) &&
                     std::ranges::count(stored->with_mipmaps->samplers, textures[i].name) > 0;
    // HLSL fetches integer texels without a sampler, so the code has to be told how to wrap.
    if (target.language == Language::Hlsl && textures[i].sample_type != SampleType::Float &&
        wrap_of(preset, source) != Wrap::ClampToBorder) {
      definitions += fmt::format("#define SPIRV_CROSS_CONSTANT_ID_{} {}\n",
                                 targets::kFirstWrapConstant + textures[i].slot,
                                 static_cast<int>(wrap_of(preset, source)));
    }
  }
  if (!needs_mipmaps && definitions.empty()) return {stored, &stored->program};
  AnyProgram adapted = stored->program;
  if (needs_mipmaps) adapted.fragment.code = stored->with_mipmaps->fragment_code;
  adapted.fragment.code.insert(0, definitions);
  return std::make_shared<const AnyProgram>(std::move(adapted));
}

// Returns nothing if the names do not resolve, which `assemble` reports.
std::optional<PassInputs> inputs_of(const StoredProgram& stored, const Preset& preset,
                                    std::uint32_t pass) {
  const auto resolver =
      reflect::NameResolver::of(preset.passes, preset.textures, preset.parameters);
  if (!resolver) return std::nullopt;
  Diagnostics ignored;
  auto inputs = resolver->resolve(pass, stored.shader_interface, stored.program.bindings(),
                                  reflect::Locator(preset.path), ignored);
  return inputs ? std::optional(*std::move(inputs)) : std::nullopt;
}

std::unique_ptr<reflect::Locator> locator_for(const Preset& preset, std::size_t pass) {
  const std::string& shader = preset.passes[pass].path;
  if (const SourceOrigin* sources = preset.origin->sources())
    return std::make_unique<SourceLocator>(sources->text->shaders, shader);
  return std::make_unique<reflect::Locator>(shader);
}

Result<CompiledPass<AnyTarget>> assemble_pass(const std::shared_ptr<const StoredProgram>& stored,
                                              AnyTarget target, const Preset& preset,
                                              std::uint32_t pass,
                                              const reflect::NameResolver& resolver,
                                              const reflect::Locator& locator,
                                              Diagnostics& warnings) {
  auto inputs = resolver.resolve(pass, stored->shader_interface, stored->program.bindings(),
                                 locator, warnings);
  if (!inputs) return locator.in_shader(inputs.error());
  auto program = adapt_to_samplers(stored, target, preset, pass, *inputs);
  return CompiledPass<AnyTarget>{std::move(program), *std::move(inputs),
                                 stored->shader_interface.is_plain_copy,
                                 stored->shader_interface.is_opaque};
}

// The preset's aliases and parameters must not affect the copy shader, so it gets an empty
// resolver.
Result<CompiledPass<AnyTarget>> assemble_copy(const Preset& preset, AnyTarget target,
                                              const ProgramStore& programs) {
  ASSIGN_OR_RETURN(const auto stored, programs.find(preset, preset.passes.size(), target));
  Diagnostics ignored;
  return assemble_pass(stored, target, preset, 0, reflect::NameResolver(),
                       reflect::Locator(preset.path), ignored);
}

}  // namespace

std::shared_ptr<const AnyProgram> hlsl_of_pass(const std::shared_ptr<const StoredProgram>& stored,
                                               const Preset& preset, std::uint32_t pass) {
  if (pass == preset.passes.size()) return {stored, &stored->program};
  auto resolver = reflect::NameResolver::of(preset.passes, preset.textures, preset.parameters);
  if (resolver) resolver->allow_missing_textures();
  Diagnostics ignored;
  const auto assembled = resolver ? assemble_pass(stored, Hlsl{}, preset, pass, *resolver,
                                                  reflect::Locator(preset.path), ignored)
                                  : resolver.error();
  return assembled ? assembled->program : nullptr;
}

Result<> check_same_sampling(const StoredProgram& stored, const Preset& packed,
                             std::uint32_t packed_pass, const Preset& preset, std::uint32_t pass) {
  const std::optional<PassInputs> before = inputs_of(stored, packed, packed_pass);
  const std::optional<PassInputs> after = inputs_of(stored, preset, pass);
  if (!before || !after) return {};
  const std::vector<TextureBinding>& textures = stored.program.fragment.bindings.textures;
  for (std::size_t i = 0; i < textures.size(); ++i) {
    const TextureSource then = reflect::resolve_source(before->textures[i], packed_pass);
    const TextureSource now = reflect::resolve_source(after->textures[i], pass);
    const bool has_same_wrap = textures[i].sample_type == SampleType::Float ||
                               wrap_of(packed, then) == wrap_of(preset, now);
    if (has_same_wrap && has_mipmaps(packed, then) == has_mipmaps(preset, now)) continue;
    return error(
        Code::Unsupported,
        "the {} of '{}' in pass {} cannot change, since the pack's bytecode depends on that; "
        "pack the changed preset, or use HLSL",
        has_same_wrap ? "mipmaps" : "wrap mode", textures[i].name, pass);
  }
  return {};
}

Result<CompiledPass<AnyTarget>> assemble_one(const Preset& preset, std::uint32_t pass,
                                             AnyTarget target, const ProgramStore& programs,
                                             const reflect::NameResolver& resolver,
                                             Diagnostics& warnings) {
  ASSIGN_OR_RETURN(const auto stored, programs.find(preset, pass, target));
  return assemble_pass(stored, target, preset, pass, resolver, *locator_for(preset, pass),
                       warnings);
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
    if (!stored && preset.origin->sources() == nullptr) return fail(stored.error());
    const std::size_t first_diagnostic = diagnostics.size();
    auto pass = stored ? assemble_pass(*stored, target, preset, i, *resolver,
                                       *locator_for(preset, i), diagnostics)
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
