#include "runtime/baking/size_memory.hpp"

#include "core/bytes.hpp"
#include "loader/origin.hpp"

namespace halation::runtime {
namespace {

template <class Archive, class Sizes>
void transfer(Archive& archive, Sizes& sizes) {
  archive(sizes.input.width, sizes.input.height, sizes.viewport.width, sizes.viewport.height,
          sizes.active_passes, sizes.is_turned);
}

std::string bytes_of_sizes(const FrameSizes& sizes) {
  ByteWriter writer;
  transfer(writer, sizes);
  return writer.take();
}

}  // namespace

// An entry is only a hint, so presets that differ in no more than their passes' settings may share
// one.
Digest SizeMemory::key_for(std::span<const float> values) const {
  ByteWriter key;
  key("baked sizes", to_string(compiled_.target));
  for (const Pass& pass : compiled_.preset.passes)
    key(compiled_.preset.origin->shader_digest(pass.path));
  for (const float value : values) key(value);
  return Digest::of(key.take());
}

void SizeMemory::remember(std::span<const float> values, const FrameSizes& sizes) const {
  const Digest latest = key_for(values);
  const std::string bytes = bytes_of_sizes(sizes);
  services_.cache->put_in_background(latest, bytes);
  services_.cache->put_in_background(digest_of(latest, bytes), {});
}

Task<std::optional<FrameSizes>> SizeMemory::recall(std::span<const float> values,
                                                   std::optional<FrameSizes> expected,
                                                   const std::function<void()>& on_done) const {
  using Recalled = Result<std::optional<FrameSizes>>;
  if (!services_.cache->is_writable()) return {};
  return services_.scheduler->start(
      Priority::Normal,
      [cache = services_.cache, latest = key_for(values),
       expected](const std::atomic<bool>& /*is_cancelled*/) -> Recalled {
        if (expected && cache->get(digest_of(latest, bytes_of_sizes(*expected)))) return expected;
        const std::string bytes = cache->get(latest).value_or("");
        ByteReader reader(bytes);
        FrameSizes sizes;
        transfer(reader, sizes);
        return reader.ok() ? std::optional(sizes) : std::nullopt;
      },
      on_done);
}

}  // namespace halation::runtime
