// What a JPEG or a PNG says about its pixels. RetroArch ignores this in a preset's textures.
#pragma once

#include <string_view>

#include "halation/image.hpp"

namespace halation::cli {

/// Turns and mirrors the pixels of the file `bytes`, as its Exif orientation asks.
Image upright(Image image, std::string_view bytes);

bool is_animated_png(std::string_view bytes);

}  // namespace halation::cli
