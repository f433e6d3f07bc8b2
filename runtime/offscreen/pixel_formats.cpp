#include "runtime/offscreen/pixel_formats.hpp"

#include <array>
#include <bit>
#include <cstring>

namespace halation::runtime {
namespace {

// The GPU's pixel is read as a number whose lowest byte is red.
static_assert(std::endian::native == std::endian::little);

constexpr std::uint32_t kOpaque = 0xff000000;

// These two round to the nearest level, as a GPU does.
constexpr std::uint32_t widen(std::uint32_t bits, std::uint32_t largest) {
  return ((bits & largest) * 255 + largest / 2) / largest;
}

constexpr std::uint32_t narrow(std::uint32_t bits, std::uint32_t largest) {
  return ((bits & 255) * largest + 127) / 255;
}

constexpr std::uint32_t swap_red_and_blue(std::uint32_t pixel) {
  return (pixel & 0xff00ff00) | (pixel >> 16 & 255) | (pixel & 255) << 16;
}

constexpr std::uint32_t reverse_bytes(std::uint32_t pixel) {
  return std::rotl(swap_red_and_blue(pixel), 8);
}

// The compiler vectorises a block of a fixed length, even at -O2.
template <class From, class To>
void convert(const std::uint8_t* from, std::uint8_t* to, std::size_t count, auto change) {
  constexpr std::size_t kBlock = 16;
  const auto convert_block = [&](std::size_t first, std::size_t length) {
    std::array<From, kBlock> source{};
    std::array<To, kBlock> target;
    std::memcpy(source.data(), from + first * sizeof(From), length * sizeof(From));
    for (std::size_t i = 0; i < kBlock; ++i) target[i] = static_cast<To>(change(source[i]));
    std::memcpy(to + first * sizeof(To), target.data(), length * sizeof(To));
  };
  const std::size_t rest = count % kBlock;
  for (std::size_t first = 0; first < count - rest; first += kBlock) convert_block(first, kBlock);
  convert_block(count - rest, rest);
}

}  // namespace

std::size_t bytes_per_pixel(PixelFormat format) {
  return format == PixelFormat::Rgb565 || format == PixelFormat::Xrgb1555 ? 2 : 4;
}

void to_rgba(PixelFormat format, const std::uint8_t* from, std::uint8_t* to, std::size_t count) {
  using std::uint16_t, std::uint32_t;
  switch (format) {
    case PixelFormat::Xrgb8888:
      return convert<uint32_t, uint32_t>(
          from, to, count, [](uint32_t pixel) { return swap_red_and_blue(pixel) | kOpaque; });
    case PixelFormat::Rgb565:
      return convert<uint16_t, uint32_t>(from, to, count, [](uint32_t pixel) {
        return widen(pixel >> 11, 31) | widen(pixel >> 5, 63) << 8 | widen(pixel, 31) << 16 |
               kOpaque;
      });
    case PixelFormat::Xrgb1555:
      return convert<uint16_t, uint32_t>(from, to, count, [](uint32_t pixel) {
        return widen(pixel >> 10, 31) | widen(pixel >> 5, 31) << 8 | widen(pixel, 31) << 16 |
               kOpaque;
      });
    case PixelFormat::Rgba8888:
      return convert<uint32_t, uint32_t>(from, to, count,
                                         [](uint32_t pixel) { return reverse_bytes(pixel); });
    case PixelFormat::Rgba32: std::memcpy(to, from, 4 * count); return;
  }
}

void from_rgba(PixelFormat format, const std::uint8_t* from, std::uint8_t* to, std::size_t count) {
  using std::uint16_t, std::uint32_t;
  switch (format) {
    case PixelFormat::Xrgb8888:
      return convert<uint32_t, uint32_t>(from, to, count,
                                         [](uint32_t pixel) { return swap_red_and_blue(pixel); });
    case PixelFormat::Rgb565:
      return convert<uint32_t, uint16_t>(from, to, count, [](uint32_t pixel) {
        return narrow(pixel, 31) << 11 | narrow(pixel >> 8, 63) << 5 | narrow(pixel >> 16, 31);
      });
    case PixelFormat::Xrgb1555:
      return convert<uint32_t, uint16_t>(from, to, count, [](uint32_t pixel) {
        return narrow(pixel, 31) << 10 | narrow(pixel >> 8, 31) << 5 | narrow(pixel >> 16, 31);
      });
    // These two conversions are their own inverses.
    case PixelFormat::Rgba8888:
    case PixelFormat::Rgba32: return to_rgba(format, from, to, count);
  }
}

}  // namespace halation::runtime
