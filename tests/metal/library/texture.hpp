// What a shader asks of the GPU around it: textures, derivatives and discarding.
#pragma once

#include "invocation.hpp"
#include "math.hpp"

namespace metal {

using imitation::Lookup;

static imitation::Invocation* running;

template <class T>
imitation::Value to_value(T from) {
  imitation::Value value{};
  __builtin_memcpy(&value, &from, sizeof from);
  return value;
}
template <class T>
T from_value(imitation::Value value) {
  T to;
  __builtin_memcpy(&to, &value, sizeof to);
  return to;
}

template <class T>
T dfdx(T x, int line = __builtin_LINE()) {
  return from_value<T>(running->derivative(to_value(x), false, line));
}
template <class T>
T dfdy(T x, int line = __builtin_LINE()) {
  return from_value<T>(running->derivative(to_value(x), true, line));
}
template <class T>
T fwidth(T x, int line = __builtin_LINE()) {
  return abs(dfdx(x, line)) + abs(dfdy(x, line));
}

inline void discard_fragment() { running->is_discarded = true; }
inline float2 get_sample_position(uint) { return make<float2>(0.5F); }

struct sampler {
  int slot;
};
struct level {
  explicit level(float value) : value(value) {}
  float value;
};
struct bias {
  explicit bias(float value) : value(value) {}
  float value;
};
struct gradient2d {
  gradient2d(float2 across, float2 down) : across(across), down(down) {}
  float2 across;
  float2 down;
};
enum class component { x, y, z, w };

template <class T>
struct texture2d {
  using Texel = vec<T, 4>;

  Texel sample(sampler with, float2 place, int2 offset = {}, int line = __builtin_LINE()) const {
    return sample(with, place, bias(0), offset, line);
  }
  Texel sample(sampler with, float2 place, bias by, int2 offset = {},
               int line = __builtin_LINE()) const {
    return ask({Lookup::Biased,
                slot,
                with.slot,
                line,
                {place.x, place.y},
                {offset.x, offset.y},
                by.value});
  }
  Texel sample(sampler with, float2 place, level at, int2 offset = {}) const {
    return ask(
        {Lookup::AtLevel, slot, with.slot, 0, {place.x, place.y}, {offset.x, offset.y}, at.value});
  }
  Texel sample(sampler with, float2 place, gradient2d by, int2 offset = {}) const {
    return ask({Lookup::Gradient,
                slot,
                with.slot,
                0,
                {place.x, place.y},
                {offset.x, offset.y},
                0,
                {by.across.x, by.across.y},
                {by.down.x, by.down.y}});
  }
  Texel gather(sampler with, float2 place, int2 offset = {}, component which = component::x) const {
    return ask({Lookup::Gather,
                slot,
                with.slot,
                0,
                {place.x, place.y},
                {offset.x, offset.y},
                float(which)});
  }
  Texel read(uint2 place, uint lod = 0) const {
    return ask({Lookup::Read, slot, 0, 0, {}, {int(place.x), int(place.y)}, float(lod)});
  }

  uint get_width(uint lod = 0) const { return size(lod).x; }
  uint get_height(uint lod = 0) const { return size(lod).y; }
  uint get_num_mip_levels() const { return size(0).z; }
  float calculate_clamped_lod(sampler with, float2 place, int line = __builtin_LINE()) const {
    return ask<float2>({Lookup::Lod, slot, with.slot, line, {place.x, place.y}}).x;
  }
  float calculate_unclamped_lod(sampler with, float2 place, int line = __builtin_LINE()) const {
    return ask<float2>({Lookup::Lod, slot, with.slot, line, {place.x, place.y}}).y;
  }

  int slot;

 private:
  template <class Answer = Texel>
  static Answer ask(const Lookup& lookup) {
    return from_value<Answer>(running->look_up(lookup));
  }
  uint4 size(uint lod) const { return ask<uint4>({Lookup::Size, slot, 0, 0, {}, {}, float(lod)}); }
};

}  // namespace metal
