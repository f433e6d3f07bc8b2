#include "quad.hpp"

#include <algorithm>

#include "sampling.hpp"

namespace imitation {

Quad::Quad(const StageBindings& bindings) : bindings_(bindings) {
  for (std::size_t slot = 0; slot < kBufferSlots; ++slot) {
    if (const BoundBuffer& bound = bindings.buffers[slot]; bound.buffer)
      addresses_[slot] = &bound.buffer->bytes[bound.offset];
  }
  buffers = addresses_;
}

void Quad::begin() {
  if (!notes_.empty()) notes_.clear();
}

void Quad::run(const Shader& shader, int lane) {
  if (!visits_.empty()) visits_.clear();
  lane_ = lane;
  is_discarded = false;
  shader.run(this);
}

Value Quad::derivative(const Value& operand, bool is_down, int line) {
  Note& note = notes_[static_cast<std::uint64_t>(line) << 32 | visits_[line]++];
  has_changed_ |=
      !note.is_known[lane_] || !std::ranges::equal(note.operands[lane_].words, operand.words);
  note.operands[lane_] = operand;
  note.is_known[lane_] = true;

  const int step = is_down ? 2 : 1;
  const int first = lane_ & ~step;
  Value change{};
  if (!note.is_known[first] || !note.is_known[first + step]) return change;
  for (int i = 0; i < 4; ++i)
    change.floats[i] = note.operands[first + step].floats[i] - note.operands[first].floats[i];
  return change;
}

Value Quad::look_up(const Lookup& lookup) {
  const Texture& texture = *bindings_.textures[static_cast<UInt>(lookup.texture)];
  const Sampler* const sampler = bindings_.samplers[static_cast<UInt>(lookup.sampler)].operator->();
  if (lookup.kind != Lookup::Lod &&
      (lookup.kind != Lookup::Biased || !needs_gradients(texture, *sampler)))
    return imitation::look_up(texture, sampler, lookup);
  Lookup whole = lookup;
  const Value place{.floats = {lookup.place[0], lookup.place[1]}};
  std::copy_n(derivative(place, false, lookup.line).floats, 2, whole.across);
  std::copy_n(derivative(place, true, lookup.line).floats, 2, whole.down);
  return imitation::look_up(texture, sampler, whole);
}

}  // namespace imitation
