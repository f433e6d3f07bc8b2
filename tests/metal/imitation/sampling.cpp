#include "sampling.hpp"

#include <algorithm>
#include <cmath>

namespace imitation {
namespace {

// Returns -1 for a texel outside the texture.
int wrapped(int index, int size, UInt mode) {
  const auto modulo = [&](int period) { return (index % period + period) % period; };
  switch (mode) {
    case Sampler::Repeat: return modulo(size);
    case Sampler::MirrorRepeat: return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    case Sampler::MirrorClampToEdge: return std::min(std::max(index, -1 - index), size - 1);
    case Sampler::ClampToZero: return index < 0 || index >= size ? -1 : index;
    default: return std::clamp(index, 0, size - 1);
  }
}

Value blend(const Value& first, const Value& second, float share) {
  if (share == 0) return first;
  Value mixed{};
  for (int i = 0; i < 4; ++i)
    mixed.floats[i] = first.floats[i] + (second.floats[i] - first.floats[i]) * share;
  return mixed;
}

// The two by two texels of one level around a place.
class Footprint {
 public:
  Footprint(const Texture& texture, const Sampler& sampler, const Lookup& lookup, UInt level,
            bool is_linear)
      : texture_(texture), sampler_(sampler), surface_(texture.surface(0, level)) {
    const int sides[] = {surface_.width, surface_.height};
    for (int axis = 0; axis < 2; ++axis) {
      const float scaled =
          lookup.place[axis] * static_cast<float>(sides[axis]) - (is_linear ? 0.5F : 0);
      const float place = std::isnan(scaled) ? 0 : std::clamp(scaled, -1e9F, 1e9F);
      first_[axis] = static_cast<int>(std::floor(place)) + lookup.offset[axis];
      // A GPU's weights have eight bits.
      share_[axis] = is_linear ? std::round((place - std::floor(place)) * 256) / 256 : 0;
    }
  }

  Value texel(int across, int down) const {
    const int x = wrapped(first_[0] + across, surface_.width, sampler_.address[0]);
    const int y = wrapped(first_[1] + down, surface_.height, sampler_.address[1]);
    if (x >= 0 && y >= 0) return surface_.at(x, y);
    // The border is opaque in a format without alpha.
    constexpr std::uint8_t kZeros[sizeof(Value)] = {};
    return texture_.format->decode(kZeros);
  }

  Value filtered() const {
    if (share_[0] == 0 && share_[1] == 0) return texel(0, 0);
    return blend(blend(texel(0, 0), texel(1, 0), share_[0]),
                 blend(texel(0, 1), texel(1, 1), share_[0]), share_[1]);
  }

 private:
  const Texture& texture_;
  const Sampler& sampler_;
  Surface& surface_;
  int first_[2]{};
  float share_[2]{};
};

float level_of_detail(const Texture& texture, const Lookup& lookup) {
  if (lookup.kind == Lookup::AtLevel) return lookup.level;
  const Surface& top = texture.surface(0, 0);
  const auto texels = [&](const float* step) {
    return std::hypot(step[0] * static_cast<float>(top.width),
                      step[1] * static_cast<float>(top.height));
  };
  return std::log2(std::max(texels(lookup.across), texels(lookup.down))) + lookup.level;
}

float clamped(const Texture& texture, const Sampler& sampler, float detail) {
  if (sampler.mip_filter == Sampler::NotMipmapped || !(detail > 0)) return 0;
  const float level = std::min(detail, static_cast<float>(texture.slices[0].size() - 1));
  return sampler.mip_filter == Sampler::MipNearest ? std::ceil(level + 0.5F) - 1 : level;
}

Value sample(const Texture& texture, const Sampler& sampler, const Lookup& lookup) {
  const float detail = needs_gradients(texture, sampler) ? level_of_detail(texture, lookup) : 0;
  const bool is_linear = (detail > 0 ? sampler.min_filter : sampler.mag_filter) == Sampler::Linear;
  const float level = clamped(texture, sampler, detail);
  const float share = level - std::floor(level);
  require(texture.is_filterable || (!is_linear && share == 0),
          "a format that cannot be filtered is sampled with a linear filter");
  const auto at = [&](float whole) {
    return Footprint(texture, sampler, lookup, static_cast<UInt>(whole), is_linear).filtered();
  };
  return share == 0 ? at(level) : blend(at(level), at(level + 1), share);
}

Value gather(const Texture& texture, const Sampler& sampler, const Lookup& lookup) {
  const Footprint texels(texture, sampler, lookup, 0, true);
  const auto at = [&](int x, int y) {
    return texels.texel(x, y).words[static_cast<int>(lookup.level)];
  };
  return {.words = {at(0, 1), at(1, 1), at(1, 0), at(0, 0)}};
}

Value read_or_measure(const Texture& texture, const Lookup& lookup) {
  const auto levels = static_cast<unsigned>(texture.slices[0].size());
  if (lookup.level >= static_cast<float>(levels)) return {};
  Surface& surface = texture.surface(0, static_cast<UInt>(lookup.level));
  if (lookup.kind == Lookup::Size)
    return {.words = {static_cast<unsigned>(surface.width), static_cast<unsigned>(surface.height),
                      levels}};
  const auto [x, y] = lookup.offset;
  return x >= 0 && y >= 0 && x < surface.width && y < surface.height ? surface.at(x, y) : Value{};
}

}  // namespace

bool needs_gradients(const Texture& texture, const Sampler& sampler) {
  return sampler.min_filter != sampler.mag_filter ||
         (sampler.mip_filter != Sampler::NotMipmapped && texture.slices[0].size() > 1);
}

Value look_up(const Texture& texture, const Sampler* sampler, const Lookup& lookup) {
  if (lookup.kind == Lookup::Read || lookup.kind == Lookup::Size)
    return read_or_measure(texture, lookup);
  if (lookup.kind == Lookup::Gather) return gather(texture, *sampler, lookup);
  if (lookup.kind != Lookup::Lod) return sample(texture, *sampler, lookup);
  const float detail = level_of_detail(texture, lookup);
  return {.floats = {clamped(texture, *sampler, detail), detail}};
}

}  // namespace imitation
