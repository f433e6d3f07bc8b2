// What the hosts for Direct3D 11 and 12 share.
#pragma once

#include <cstring>

#include "cli/headless/gpu.hpp"
#include "runtime/shared/direct3d/api.hpp"

namespace halation::headless {

using runtime::direct3d::check;
using runtime::direct3d::ComPtr;

/// The order in which a host keeps its input's and its output's channels.
struct PixelOrder {
  DXGI_FORMAT format() const {
    return is_bgra ? DXGI_FORMAT_B8G8R8A8_UNORM : DXGI_FORMAT_R8G8B8A8_UNORM;
  }

  /// Converts from RGBA to this order, or back.
  Image swapped(Image image) const {
    for (std::size_t i = 0; is_bgra && i < image.pixels.size(); i += 4)
      std::swap(image.pixels[i], image.pixels[i + 2]);
    return image;
  }

  /// Returns the picture in mapped memory whose rows are `pitch` bytes apart.
  Image read(const void* rows, std::size_t pitch, Size size) const {
    const std::size_t row_bytes = 4 * std::size_t{size.width};
    Image image{size, std::vector<std::uint8_t>(row_bytes * size.height)};
    for (std::size_t row = 0; row < size.height; ++row)
      std::memcpy(&image.pixels[row * row_bytes], static_cast<const char*>(rows) + row * pitch,
                  row_bytes);
    return swapped(std::move(image));
  }

  bool is_bgra = false;
};

}  // namespace halation::headless
