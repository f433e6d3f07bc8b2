// The pictures that the command reads and writes, and their file formats.
#pragma once

#include <array>

#include "halation/image.hpp"
#include "halation/plan.hpp"

namespace halation::cli {

/// The pixels are RGBA, top row first.
struct FloatImage {
  using Pixel = std::array<float, 4>;

  Size size{};
  std::vector<Pixel> pixels{};
};

enum class PictureFormat { Png, Jpeg, Bmp, Tga, Ppm };

/// Returns the extensions of the pictures that can be read and written.
std::vector<std::string> picture_extensions();
/// Returns whether a file's extension is that of a picture that can be read and written.
bool is_picture_name(std::string_view path);
/// Returns whether the extension is that of a picture or video format that the command lacks.
bool is_foreign_name(std::string_view path);

/// Returns the format that a file's extension asks for. That is PNG if it is no picture's or
/// video's extension, and an error if it is that of a format which cannot be written.
Result<PictureFormat> format_of(const std::string& path);

/// Reads a game's picture, which has no transparency, and turns it upright. Warnings are printed.
Result<Image> read_picture(const std::string& path);

/// Returns whether a file is an animated PNG, of which `read_picture` gives only the first frame.
bool is_animation(const std::string& path);
/// Returns whether a file is a PNG or a PPM of which `read_picture` gives only the upper 8 bits.
bool has_16_bits(const std::string& path);

/// Encodes a picture's colours, without its alpha.
Result<std::string> encode(const Image& image, PictureFormat format);

/// Encodes what was drawn for an HDR output as HDR10, in a PNG or a PPM of 16 bits.
Result<std::string> encode_hdr(const FloatImage& image, ColorSpace space, PictureFormat format);

/// Encode a picture's colours, or its alpha, as a Portable Float Map.
std::string encode_float_colors(const FloatImage& image);
std::string encode_float_alpha(const FloatImage& image);

}  // namespace halation::cli
