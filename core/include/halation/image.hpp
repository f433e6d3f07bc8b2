#pragma once

#include <cstdint>
#include <vector>

namespace halation {

struct Size {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  bool operator==(const Size&) const = default;
};

/// The pixels are 8-bit RGBA, top row first, without padding.
struct Image {
  Size size{};
  std::vector<std::uint8_t> pixels{};

  bool operator==(const Image&) const = default;
};

}  // namespace halation
