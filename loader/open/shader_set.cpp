#include "loader/open/shader_set.hpp"

#include <unordered_set>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "loader/budget.hpp"
#include "loader/cache_entries.hpp"

namespace halation::loader {
namespace {

// Identical shader files may have different includes, as in two copies of a shader collection, or
// before and after an edit. The cache keeps up to this many manifests for them, one in each slot.
constexpr std::uint32_t kSlots = 8;

Result<Manifest> expand(Sources& sources, const std::vector<std::string>& paths,
                        std::uint64_t budget, const ShaderListener& listener) {
  std::uint64_t bytes = 0;
  std::vector<const presets::ShaderSource*> shaders;
  std::unordered_set<const TextFile*> files;
  for (const std::string& path : paths) {
    const auto& source = sources.shaders.read(path);
    if (!source) return source.error();
    bytes += source->bytes;
    if (bytes > budget) return in_file(path, over_budget("sources", budget));
    if (listener) listener(source->digest);
    shaders.push_back(&*source);
    files.insert(source->file);
    for (const presets::Inclusion& inclusion : source->inclusions) {
      if (inclusion.file != nullptr) files.insert(inclusion.file);
    }
    if (files.size() > limits::kFilesPerPreset) {
      return in_file(path,
                     error(Code::Limit, "the preset's shaders read more than the limit of {} files",
                           limits::kFilesPerPreset));
    }
  }
  return build_manifest(shaders);
}

// Stores a manifest in the first slot that is free or holds it already, and returns that key. If
// all are taken, the manifest's digest picks the slot to replace.
Digest store(cache::Cache& cache, Sources& sources, const std::vector<Digest>& contents,
             const Manifest& manifest) {
  const std::string bytes = encode_manifest(manifest);
  const std::lock_guard lock(sources.manifest_mutex);
  std::uint32_t slot = 0;
  while (slot < kSlots && cache.get(manifest_key(contents, slot)).value_or(bytes) != bytes) ++slot;
  if (slot == kSlots) slot = static_cast<std::uint32_t>(Digest::of(bytes).low % kSlots);
  const Digest key = manifest_key(contents, slot);
  cache.put(key, bytes);
  return key;
}

}  // namespace

Result<std::shared_ptr<const ShaderSet>> read_shader_set(ContextState& context, Sources& sources,
                                                         const std::vector<std::string>& paths,
                                                         const ShaderListener& listener) {
  std::vector<Digest> contents;
  const std::uint64_t budget = context.options.load_budget;
  std::uint64_t text_bytes = 0;
  std::vector<std::optional<std::string>> undecoded(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Result<Digest>& digest = sources.files.digest(paths[i], &undecoded[i]);
    if (!digest) return in_file(paths[i], digest.error());
    text_bytes += undecoded[i] ? undecoded[i]->size() : sources.files.status(paths[i]).size;
    if (text_bytes > budget) return in_file(paths[i], over_budget("sources", budget));
    contents.push_back(*digest);
  }

  cache::Cache& cache = context.cache();
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    const Digest key = manifest_key(contents, slot);
    const auto bytes = cache.get(key);
    auto manifest = bytes ? decode_manifest(*bytes) : std::nullopt;
    const auto set =
        manifest ? apply_manifest(*std::move(manifest), sources.files, paths) : nullptr;
    if (!set) continue;
    ++context.cache_hits;
    set->manifest_key = key;
    return {set};
  }
  ++context.cache_misses;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Result<TextFile>& file = sources.files.text(paths[i], std::move(undecoded[i]));
    if (!file) return in_file(paths[i], file.error());
  }
  ASSIGN_OR_RETURN(Manifest manifest, expand(sources, paths, budget, listener));
  const Digest key = cache.is_writable() ? store(cache, sources, contents, manifest) : Digest{};
  const auto set = apply_manifest(std::move(manifest), sources.files, paths);
  if (!set)
    return error(Code::IoError, "the shaders' files changed or failed while they were being read");
  set->manifest_key = key;
  return {set};
}

}  // namespace halation::loader
