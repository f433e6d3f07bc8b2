#include "loader/programs/assembly.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "loader/pack.hpp"
#include "reflect/name_resolver.hpp"
#include "reflect/sampling.hpp"

namespace halation {
namespace {

bool has_mipmaps(const Preset& preset, std::uint32_t reader, TextureSource source) {
  if (source.kind == TextureSource::Kind::Texture) return preset.textures[source.index].mipmap;
  const std::size_t next = source.kind == TextureSource::Kind::Source ? reader : source.index + 1;
  return source.kind != TextureSource::Kind::History && next > 0 && next < preset.passes.size() &&
         preset.passes[next].settings.mipmap_input;
}

// HLSL fetches integer texels without a sampler, so the code has to be told how to wrap.
void define_wrap_modes(const Preset& preset, std::uint32_t index, CompiledPass<AnyTarget>& pass) {
  std::string definitions;
  const std::vector<TextureBinding>& textures = pass.program->fragment.bindings.textures;
  for (std::size_t i = 0; i < textures.size(); ++i) {
    if (textures[i].sample_type == SampleType::Float) continue;
    const TextureSource source = pass.inputs.textures[i];
    const Wrap wrap = source.kind == TextureSource::Kind::Texture
                          ? preset.textures[source.index].wrap
                          : preset.passes[sampling_pass(source, index)].settings.wrap;
    if (wrap == Wrap::ClampToBorder) continue;
    definitions += fmt::format("#define SPIRV_CROSS_CONSTANT_ID_{} {}\n",
                               kFirstWrapConstant + textures[i].slot, static_cast<int>(wrap));
  }
  if (definitions.empty()) return;
  AnyProgram variant = *pass.program;
  variant.fragment.code.insert(0, definitions);
  pass.program = std::make_shared<const AnyProgram>(std::move(variant));
}

Result<CompiledPass<AnyTarget>> assemble_pass(const Preset& preset, const std::string& shader,
                                              std::uint32_t index, AnyTarget target,
                                              const ProgramStore& programs,
                                              const NameResolver& resolver, Diagnostics& warnings) {
  ASSIGN_OR_RETURN(const auto stored, programs.find(preset, shader, target));
  const auto place = [&](Diagnostic diagnostic) {
    if (!preset.origin->packed)
      return locate_in_shader(preset.origin->sources->shaders, shader, std::move(diagnostic));
    diagnostic.source_line.clear();
    return in_file(shader, std::move(diagnostic));
  };
  Diagnostics found;
  auto inputs = resolver.resolve(index, stored->interface, stored->program.bindings(), found);
  // Finding a warning's line takes a pass over the whole source.
  found.resize(std::min(found.size(), limits::kRepeatedWarnings));
  for (Diagnostic& each : found) warnings.push_back(place(std::move(each)));
  if (!inputs) return place(inputs.error());
  CompiledPass<AnyTarget> pass{{stored, &stored->program}, *std::move(inputs)};
  for (std::size_t i = 0; stored->with_mipmaps && i < pass.inputs.textures.size(); ++i) {
    const std::string& name = stored->program.fragment.bindings.textures[i].name;
    if (!has_mipmaps(preset, index, pass.inputs.textures[i]) ||
        std::ranges::count(stored->with_mipmaps->samplers, name) == 0)
      continue;
    AnyProgram variant = stored->program;
    variant.fragment.code = stored->with_mipmaps->fragment_code;
    pass.program = std::make_shared<const AnyProgram>(std::move(variant));
  }
  if (target.language == Language::Hlsl) define_wrap_modes(preset, index, pass);
  return pass;
}

}  // namespace

std::optional<CompiledPreset<AnyTarget>> assemble(const Preset& preset, AnyTarget target,
                                                  const ProgramStore& programs,
                                                  Diagnostics& diagnostics, bool lenient) {
  auto resolver = NameResolver::of(preset.passes, preset.textures, preset.parameters);
  if (!resolver) {
    diagnostics.push_back(in_file(preset.path, resolver.error()));
    return std::nullopt;
  }
  if (lenient) resolver->allow_missing_textures();
  CompiledPreset<AnyTarget> compiled;
  compiled.target = target;

  for (std::uint32_t i = 0; i < preset.passes.size(); ++i) {
    const std::size_t before = diagnostics.size();
    auto pass =
        assemble_pass(preset, preset.passes[i].path, i, target, programs, *resolver, diagnostics);
    if (pass) {
      compiled.passes.push_back(*std::move(pass));
    } else if (pass.error().location.file.empty()) {
      // The pack is at fault, and not this pass.
      diagnostics.push_back(in_file(preset.path, pass.error()));
      return std::nullopt;
    } else {
      diagnostics.push_back(pass.error());
    }
    for (std::size_t n = before; n < diagnostics.size(); ++n)
      diagnostics[n].pass = static_cast<int>(i);
  }
  if (compiled.passes.size() < preset.passes.size()) return std::nullopt;
  // No name of the preset's may reach the copy shader.
  auto copy = assemble_pass(preset, kCopyShader, 0, target, programs, NameResolver(), diagnostics);
  if (!copy) {
    diagnostics.push_back(copy.error());
    return std::nullopt;
  }
  compiled.copy = *std::move(copy);
  return compiled;
}

}  // namespace halation
