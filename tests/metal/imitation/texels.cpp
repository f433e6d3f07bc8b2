#include "texels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace imitation {
namespace {

using enum PixelFormat::Kind;
using Bits = __uint128_t;

// clang-format off
constexpr PixelFormat kFormats[] = {
    {10, Unorm, {8}},             {13, Uint, {8}},               {14, Sint, {8}},
    {23, Uint, {16}},             {24, Sint, {16}},              {25, Float, {16}},
    {30, Unorm, {8, 8}},          {33, Uint, {8, 8}},            {34, Sint, {8, 8}},
    {53, Uint, {32}},             {54, Sint, {32}},              {55, Float, {32}},
    {63, Uint, {16, 16}},         {64, Sint, {16, 16}},          {65, Float, {16, 16}},
    {70, Unorm, {8, 8, 8, 8}},    {71, Srgb, {8, 8, 8, 8}},
    {73, Uint, {8, 8, 8, 8}},     {74, Sint, {8, 8, 8, 8}},
    {80, Unorm, {8, 8, 8, 8}, true},                             {81, Srgb, {8, 8, 8, 8}, true},
    {90, Unorm, {10, 10, 10, 2}}, {91, Uint, {10, 10, 10, 2}},   {94, Unorm, {10, 10, 10, 2}, true},
    {103, Uint, {32, 32}},        {104, Sint, {32, 32}},         {105, Float, {32, 32}},
    {113, Uint, {16, 16, 16, 16}}, {114, Sint, {16, 16, 16, 16}}, {115, Float, {16, 16, 16, 16}},
    {123, Uint, {32, 32, 32, 32}}, {124, Sint, {32, 32, 32, 32}}, {125, Float, {32, 32, 32, 32}}};
// clang-format on

std::int64_t largest_of(unsigned bits) { return (std::int64_t{1} << bits) - 1; }

std::uint32_t to_half(float value) {
  const std::uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return 0x7E00;
  if (std::abs(value) >= 65520) return sign | 0x7C00;
  const int exponent = std::max(std::ilogb(value), -14);
  return sign | static_cast<std::uint32_t>(((exponent + 14) << 10) +
                                           std::lrint(std::ldexp(std::abs(value), 10 - exponent)));
}

float from_half(std::uint32_t half) {
  const int exponent = static_cast<int>(half >> 10 & 31);
  const auto fraction = static_cast<float>(half & 1023);
  float size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction > 0 ? NAN : INFINITY;
  return half >= 0x8000 ? -size : size;
}

std::int64_t encode_channel(PixelFormat::Kind kind, unsigned bits, std::uint32_t word) {
  const auto value = std::bit_cast<float>(word);
  if (kind == Float) return bits == 32 ? word : to_half(value);
  if (kind == Uint) return std::min<std::int64_t>(word, largest_of(bits));
  if (kind == Sint)
    return std::clamp<std::int64_t>(static_cast<int>(word), -largest_of(bits - 1) - 1,
                                    largest_of(bits - 1));
  double unit = value > 0 ? std::min(value, 1.0F) : 0;
  if (kind == Srgb)
    unit = unit < 0.0031308 ? 12.92 * unit : 1.055 * std::pow(unit, 1 / 2.4) - 0.055;
  return std::llrint(unit * static_cast<double>(largest_of(bits)));
}

std::uint32_t decode_channel(PixelFormat::Kind kind, unsigned bits, std::uint32_t field) {
  if (kind == Uint || bits == 32) return field;
  if (kind == Sint)
    return static_cast<std::uint32_t>(static_cast<int>(field << (32 - bits)) >> (32 - bits));
  double value = kind == Float ? from_half(field) : field / static_cast<double>(largest_of(bits));
  if (kind == Srgb)
    value = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

// Calls `visit` with each field's channel, kind, size and place.
template <class Visit>
void each_field(const PixelFormat& format, const Visit& visit) {
  unsigned shift = 0;
  for (unsigned field = 0; field < 4 && format.bits[field] > 0; shift += format.bits[field++]) {
    visit(format.is_bgra && field < 3 ? 2 - field : field,
          format.kind == Srgb && field == 3 ? Unorm : format.kind, format.bits[field], shift);
  }
}

}  // namespace

const PixelFormat& PixelFormat::numbered(UInt number) {
  const auto* const found = std::ranges::find(kFormats, number, &PixelFormat::number);
  require(found != std::end(kFormats), "the pixel format is invalid");
  return *found;
}

void PixelFormat::encode(const Value& texel, std::uint8_t* to) const {
  Bits packed = 0;
  each_field(*this, [&](unsigned channel, Kind type, unsigned size, unsigned shift) {
    packed |= static_cast<Bits>(encode_channel(type, size, texel.words[channel]) & largest_of(size))
              << shift;
  });
  std::memcpy(to, &packed, bytes());
}

Value PixelFormat::decode(const std::uint8_t* from) const {
  Bits packed = 0;
  std::memcpy(&packed, from, bytes());
  Value texel = is_integer() ? Value{.words = {0, 0, 0, 1}} : Value{.floats = {0, 0, 0, 1}};
  each_field(*this, [&](unsigned channel, Kind type, unsigned size, unsigned shift) {
    texel.words[channel] = decode_channel(
        type, size,
        static_cast<std::uint32_t>(packed >> shift & static_cast<Bits>(largest_of(size))));
  });
  return texel;
}

Value PixelFormat::stored(const Value& texel) const {
  std::uint8_t packed[sizeof(Bits)];
  encode(texel, packed);
  return decode(packed);
}

}  // namespace imitation
