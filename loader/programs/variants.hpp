// Says which variant of its shader each pass needs, and under which keys the cache holds it.
#pragma once

#include "loader/cache_entries.hpp"
#include "loader/open/source_origin.hpp"

namespace halation::loader {

/// The unit of compilation. Passes with equal variants and sampler keys share a program, whatever
/// their preset.
struct Variant {
  ShaderIdentity shader;
  reflect::BakedValues baked{};  ///< These are the baked values that the shader reads.
  reflect::BakedSizes sizes{};
  bool is_baked = false;  ///< The preset is being baked, even if this shader reads no value.
  /// Only linking can tell which values the shader reads, so `baked` still holds them all.
  bool is_provisional = false;

  Digest key(AnyTarget target, const targets::SamplerKey& samplers = {}) const {
    return program_key(shader, baked, sizes, target, samplers);
  }
};

/// Finds the variant that each pass needs, and remembers which parameters each shader reads.
class VariantResolver {
 public:
  VariantResolver(cache::Cache& cache, const CompileOptions& options)
      : cache_(cache), options_(options) {}

  /// Returns a variant for each pass of a preset that has sources, followed by the copy shader's.
  std::vector<Variant> variants_of(const Preset& preset);

  /// Records which parameters a shader reads, in memory and in the cache. It is not thread-safe.
  void record_parameters_read(const ShaderIdentity& shader,
                              const std::vector<std::string>& parameters_read);

  cache::Cache& cache() const { return cache_; }

 private:
  const std::optional<std::vector<std::string>>& parameters_read(const ShaderIdentity& shader);

  cache::Cache& cache_;
  const CompileOptions& options_;
  std::map<ShaderIdentity, std::optional<std::vector<std::string>>> parameters_read_;
};

/// The cache entries that belong to a preset.
struct PresetCacheKeys {
  std::vector<Digest> needed;  ///< A warm load reads these.
  std::vector<Digest> useful;  ///< With these, another target or baked value needs no glslang.
};

/// Lists the entries of a preset that has sources.
PresetCacheKeys cache_keys_of(const Preset& preset, std::span<const AnyTarget> targets,
                              VariantResolver& resolver);

}  // namespace halation::loader
