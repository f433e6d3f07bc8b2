#include "loader/open/shader_set.hpp"

#include <unordered_set>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "core/limits.hpp"
#include "loader/open/manifest.hpp"

namespace halation {
namespace {

// Equal shaders may have different includes, in two copies of a pack or before and after an edit.
// Each such variant takes a slot of its own.
constexpr std::uint32_t kSlots = 8;

Result<Manifest> expand(Sources& sources, const std::vector<std::string>& paths,
                        std::uint64_t budget, const ShaderListener& listener) {
  std::uint64_t bytes = 0;
  std::vector<const ShaderSource*> shaders;
  std::unordered_set<const TextFile*> files;
  for (const std::string& path : paths) {
    const auto& source = sources.shaders.read(path);
    if (!source) return source.error();
    bytes += source->bytes;
    if (bytes > budget) return in_file(path, over_budget("sources", budget));
    if (listener) listener(source->digest);
    shaders.push_back(&*source);
    files.insert(source->file);
    for (const Inclusion& inclusion : source->inclusions) {
      if (inclusion.file != nullptr) files.insert(inclusion.file);
    }
    if (files.size() > limits::kFilesPerPreset) {
      return in_file(path,
                     error("limit", "the preset's shaders read more than the limit of {} files",
                           limits::kFilesPerPreset));
    }
  }
  return build_manifest(shaders);
}

}  // namespace

Result<std::shared_ptr<const ShaderSet>> read_shader_set(ContextState& context, Sources& sources,
                                                         const std::vector<std::string>& paths,
                                                         const ShaderListener& listener) {
  std::vector<Digest> contents;
  const std::uint64_t budget = context.options.load_budget;
  std::uint64_t text_bytes = 0;
  for (const std::string& path : paths) {
    const auto& file = sources.files.text(path);
    if (!file) return in_file(path, file.error());
    text_bytes += file->text.size();
    if (text_bytes > budget) return in_file(path, over_budget("sources", budget));
    contents.push_back(file->digest);
  }
  const Digest stem = digest_of("shader index", source_revision(), contents);

  std::optional<std::uint32_t> free_slot;
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    const auto bytes = context.cache.get(digest_of(stem, slot));
    if (!bytes && !free_slot) free_slot = slot;
    auto index = bytes ? decode_manifest(*bytes) : std::nullopt;
    if (auto set = index ? apply_manifest(*std::move(index), sources.files, paths) : nullptr) {
      ++context.cache_hits;
      return set;
    }
  }
  ++context.cache_misses;
  ASSIGN_OR_RETURN(Manifest index, expand(sources, paths, budget, listener));
  if (context.cache.is_writable()) {
    const std::string bytes = encode_manifest(index);
    const auto slot =
        free_slot.value_or(static_cast<std::uint32_t>(Digest::of(bytes).low % kSlots));
    context.cache.put(digest_of(stem, slot), bytes);
  }
  auto set = apply_manifest(std::move(index), sources.files, paths);
  if (!set)
    return error("io-error", "the shaders' files changed or failed while they were being read");
  return set;
}

}  // namespace halation
