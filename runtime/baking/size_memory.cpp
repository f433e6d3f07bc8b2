#include "runtime/baking/size_memory.hpp"

#include "core/bytes.hpp"
#include "loader/origin.hpp"
#include "runtime/baking/stored_draws.hpp"

namespace halation::runtime {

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

SizeMemory::Entries SizeMemory::entries_for(std::span<const float> values,
                                            const FrameSizes& sizes) const {
  const Digest latest = key_for(values);
  const std::string bytes = encode_sizes(sizes);
  return {{{latest, bytes}, {digest_of(latest, bytes), {}}}};
}

void SizeMemory::remember(std::span<const float> values, const FrameSizes& sizes) const {
  for (const auto& [key, bytes] : entries_for(values, sizes))
    services_.cache->put_in_background(key, bytes);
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
        if (expected && cache->get(digest_of(latest, encode_sizes(*expected)))) return expected;
        return decode_sizes(cache->get(latest).value_or(""));
      },
      on_done);
}

}  // namespace halation::runtime
