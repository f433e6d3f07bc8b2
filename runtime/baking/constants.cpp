#include "runtime/baking/constants.hpp"

#include <bit>

#include "core/errors.hpp"
#include "loader/parameters.hpp"
#include "reflect/sampling.hpp"

namespace halation::runtime {
namespace {

using Kind = TextureSource::Kind;

std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

reflect::BakedSizes sizes_read_by(const CompiledPass<AnyTarget>& code, std::uint32_t pass,
                                  const SteadySizes& steady) {
  reflect::BakedSizes sizes;
  const auto add = [&](const std::optional<BufferBinding>& block,
                       const std::vector<UniformSource>& sources) {
    for (std::size_t i = 0; block && i < sources.size(); ++i) {
      if (const auto size = steady.find(sources[i], pass)) sizes[block->members[i].name] = *size;
    }
  };
  const BindingMap bindings = code.program->bindings();
  add(bindings.uniforms, code.inputs.uniforms);
  add(bindings.push_constants, code.inputs.push_constants);
  return sizes;
}

}  // namespace

// History and feedback keep their old sizes for some frames after a change, so those are left out.
std::optional<Size> SteadySizes::find(const UniformSource& source, std::uint32_t pass) const {
  if (source.kind == UniformSource::Kind::Builtin) {
    if (source.builtin == Builtin::OutputSize) return passes[pass];
    if (source.builtin == Builtin::FinalViewportSize) return frame.viewport;
  }
  if (source.kind != UniformSource::Kind::TextureSize) return std::nullopt;
  const auto [kind, index] = reflect::resolve_source(source.texture, pass);
  if (kind == Kind::History && index == 0) return frame.input;
  if (kind == Kind::PassOutput) return passes[index];
  if (kind == Kind::Texture) return textures[index];
  return std::nullopt;
}

bool is_same_value(float left, float right) { return bits_of(left) == bits_of(right); }

bool Constants::has_values_of(const Settings& settings) const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::optional<float>& value = values[i];
    if (value && !is_same_value(*value, settings.values[i])) return false;
  }
  return true;
}

Result<std::vector<PassConstants>> constants_by_pass(const CompiledPreset<AnyTarget>& compiled,
                                                     const Constants& constants,
                                                     const DeviceTraits& device) {
  std::vector<PassConstants> passes(compiled.passes.size());
  for (std::size_t pass = 0; pass < passes.size() && !constants.values.empty(); ++pass) {
    for (const std::uint32_t parameter : loader::parameters_read_by(compiled.passes[pass])) {
      if (const std::optional<float> value = constants.values[parameter])
        passes[pass].values.emplace_back(parameter, bits_of(*value));
    }
  }
  if (!constants.sizes) return passes;
  ASSIGN_OR_RETURN(const auto sizes, pass_sizes(compiled.preset, *constants.sizes, device));
  SteadySizes steady{*constants.sizes, sizes};
  for (const auto& image : compiled.images) steady.textures.push_back(image->size);
  for (std::uint32_t pass = 0; pass < sizes.size(); ++pass)
    passes[pass].sizes = sizes_read_by(compiled.passes[pass], pass, steady);
  return passes;
}

}  // namespace halation::runtime
