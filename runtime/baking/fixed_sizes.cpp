#include "runtime/baking/fixed_sizes.hpp"

#include "core/errors.hpp"
#include "core/images/codec.hpp"
#include "loader/programs/compile.hpp"
#include "loader/textures.hpp"
#include "reflect/name_resolver.hpp"
#include "runtime/baking/constants.hpp"

namespace halation::runtime {

Result<CompiledPreset<AnyTarget>> compile_for_sizes(const Context& context, const Preset& preset,
                                                    AnyTarget target, const CompileOptions& options,
                                                    Size input, Size viewport) {
  if (!loader::has_sources(preset))
    return in_file(
        preset.path,
        error(Code::BakedParameter, "a pack's code is finished, so sizes cannot be baked into it"));
  const auto count = static_cast<std::uint32_t>(preset.passes.size());
  SteadySizes steady{{input, viewport, count}, {}};
  ASSIGN_OR_RETURN(steady.passes, pass_sizes(preset, steady.frame, {}));
  for (std::size_t i = 0; i < preset.textures.size(); ++i) {
    ASSIGN_OR_RETURN(const std::string bytes, loader::texture_bytes(preset, i));
    const Result<Size> size = image_size(bytes);
    if (!size) return in_file(preset.textures[i].path, size.error());
    steady.textures.push_back(*size);
  }
  const auto resolver =
      reflect::NameResolver::of(preset.passes, preset.textures, preset.parameters);
  if (!resolver) return in_file(preset.path, resolver.error());

  // The copy program comes after the passes, and has no sizes.
  loader::PassSelection selection{.passes = {{count, {}}}, .is_cached = false};
  for (std::uint32_t pass = 0; pass < count; ++pass) {
    reflect::BakedSizes& sizes = selection.passes[pass];
    for (const auto& [name, source] : resolver->size_uniforms(pass)) {
      if (const auto size = steady.find(source, pass)) sizes[name] = *size;
    }
  }
  return loader::compile_selection(context, preset, target, options, selection);
}

}  // namespace halation::runtime
