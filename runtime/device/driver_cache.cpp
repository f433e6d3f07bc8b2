#include "runtime/device/driver_cache.hpp"

#include "core/bytes.hpp"

namespace halation::runtime {
namespace {

// Raise this when a backend changes what it stores, or gives the driver anything besides the code
// that would change a binary. It is separate from the loader's recipe, since the key covers the
// code.
constexpr std::uint32_t kDriverRecipe = 2;

}  // namespace

Digest DriverCache::key_of(const CompiledProgram<AnyTarget>& program,
                           const PipelineState& state) const {
  ByteWriter key;
  // A 32-bit and a 64-bit build of one driver may have the same identity, and different data.
  key("driver binary", kDriverRecipe, std::uint32_t{sizeof(void*)}, driver_);
  key(Digest::of(program.vertex.code), Digest::of(program.fragment.code), state.format,
      state.masks_alpha);
  // GLSL 150 cannot state these, so they are given to the driver beside the code.
  for (const VertexInput& input : program.vertex.bindings.inputs)
    key(input.code_name, input.location);
  return Digest::of(key.take());
}

std::function<void(std::string)> DriverCache::writer_for(const Digest& key) const {
  if (!cache_->is_writable()) return {};
  return [cache = cache_, key](std::string binary) {
    cache->put_in_background(key, std::move(binary));
  };
}

}  // namespace halation::runtime
