#pragma once

#include <string_view>

#include "halation/image.hpp"
#include "halation/result.hpp"

namespace halation {

/// Decodes a PNG, JPEG, TGA or BMP file, and detects the format from its content. No gamma or
/// colour profile is applied.
Result<Image> decode_image(std::string_view bytes, Diagnostics* warnings = nullptr);

/// Returns an image's size, and reads only its header.
Result<Size> image_size(std::string_view bytes);

/// Encodes `image` as an RGBA PNG if `with_alpha` is set, and otherwise as an RGB one.
Result<std::string> encode_png(const Image& image, bool with_alpha);

}  // namespace halation
