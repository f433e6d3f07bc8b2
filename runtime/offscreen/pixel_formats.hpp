// Converts between the pixel formats of emulators and the GPU's 8-bit RGBA.
#pragma once

#include "halation/player.hpp"

namespace halation::runtime {

std::size_t bytes_per_pixel(PixelFormat format);

/// Both convert one row of `count` pixels, which need no alignment.
void to_rgba(PixelFormat format, const std::uint8_t* from, std::uint8_t* to, std::size_t count);
void from_rgba(PixelFormat format, const std::uint8_t* from, std::uint8_t* to, std::size_t count);

}  // namespace halation::runtime
