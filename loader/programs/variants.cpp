#include "loader/programs/variants.hpp"

#include <iterator>

#include "loader/programs/baking.hpp"
#include "loader/programs/bytecode.hpp"
#include "loader/programs/copy_shader.hpp"
#include "loader/programs/pass_samplers.hpp"
#include "targets/languages.hpp"

namespace halation::loader {
namespace {

// The keys that follow the generic program's depend on its reflection and on its HLSL, so they are
// known only if those are cached.
void add_program_keys(const Variant& variant, const Preset& preset, std::uint32_t pass,
                      AnyTarget target, cache::Cache& cache, std::vector<Digest>& keys) {
  const AnyTarget text = targets::text_of(target);
  const auto read = [&](const targets::SamplerKey& samplers) {
    return decode_program(cache.get(variant.key(text, samplers)).value_or(""));
  };
  keys.push_back(variant.key(text));
  if (text.language != Language::Hlsl && !targets::may_lack_border_clamp(target)) return;
  const auto generic = read({});
  if (!generic) return;
  for (const auto& samplers : sampler_keys_for(Audience::AnyDevice, *generic, preset, pass, target))
    keys.push_back(variant.key(text, samplers));
  if (!targets::is_bytecode(target)) return;
  if (const auto hlsl = read(sampler_key_of(*generic, preset, pass, target)))
    std::ranges::copy(bytecode_keys(hlsl->program, target), std::back_inserter(keys));
}

}  // namespace

std::vector<Variant> VariantResolver::variants_of(const Preset& preset) {
  const reflect::BakedValues values =
      options_.bake ? baked_values(preset, options_) : reflect::BakedValues{};
  std::vector<Variant> variants;
  for (const Pass& pass : preset.passes) {
    const Digest text = preset.origin->shader_digest(pass.path);
    Variant& variant = variants.emplace_back(Variant{{text, options_.whole_source}});
    if (values.empty()) continue;
    const auto& names = parameters_read(variant.shader);
    variant.baked = names ? reflect::select_values(values, *names) : values;
    variant.is_baked = true;
    variant.is_provisional = !names;
  }
  variants.push_back({{copy_shader_digest(), options_.whole_source}});
  return variants;
}

const std::optional<std::vector<std::string>>& VariantResolver::parameters_read(
    const ShaderIdentity& shader) {
  const auto [entry, is_new] = parameters_read_.try_emplace(shader);
  if (!is_new) return entry->second;
  if (const auto bytes = cache_.get(parameters_key(shader))) {
    entry->second = decode_parameters(*bytes);
  } else if (const auto linked = decode_linked(cache_.get(linked_key(shader)).value_or(""))) {
    record_parameters_read(shader, linked->parameters_read);
  }
  return entry->second;
}

void VariantResolver::record_parameters_read(const ShaderIdentity& shader,
                                             const std::vector<std::string>& parameters_read) {
  auto& known = parameters_read_[shader];
  if (!known) cache_.put(parameters_key(shader), encode_parameters(parameters_read));
  known = parameters_read;
}

PresetCacheKeys cache_keys_of(const Preset& preset, std::span<const AnyTarget> targets,
                              VariantResolver& resolver) {
  PresetCacheKeys entries{{sources_of(preset).shaders->manifest_key}, {}};
  for (std::uint32_t pass = 0; const Variant& variant : resolver.variants_of(preset)) {
    for (const AnyTarget target : targets)
      add_program_keys(variant, preset, pass, target, resolver.cache(), entries.needed);
    ++pass;
    if (variant.is_baked) entries.needed.push_back(parameters_key(variant.shader));
    entries.useful.push_back(linked_key(variant.shader));
  }
  return entries;
}

}  // namespace halation::loader
