#pragma once

#include <string_view>

#include "halation/image.hpp"
#include "halation/result.hpp"

namespace halation {

/// Decodes PNG, JPEG, TGA or BMP, told apart by content. Samples are taken as they stand, without
/// gamma or colour profile.
Result<Image> decode_image(std::string_view bytes, Diagnostics* warnings = nullptr);

/// Reads only as far as the header.
Result<Size> image_size(std::string_view bytes);

/// An RGB PNG of `image`, or an RGBA one.
Result<std::string> encode_png(const Image& image, bool with_alpha);

}  // namespace halation
