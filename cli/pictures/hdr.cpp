// Writes HDR pictures as HDR10: BT.2020's primaries, with the PQ curve of BT.2100.
#include <png.h>

#include <algorithm>
#include <cmath>
#include <csetjmp>

#include "cli/pictures/picture.hpp"
#include "cli/pictures/ppm.hpp"
#include "core/errors.hpp"

namespace halation::cli {
namespace {

constexpr float kScRgbWhiteNits = 80;
constexpr float kPqPeakNits = 10000;

// This matrix is from BT.2087.
constexpr float kBt709ToBt2020[3][3] = {
    {0.6274F, 0.3293F, 0.0433F}, {0.0691F, 0.9195F, 0.0114F}, {0.0164F, 0.0880F, 0.8956F}};

// A NaN becomes 0.
float saturate(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

float pq_of(float nits) {
  const float power = std::pow(saturate(nits / kPqPeakNits), 2610.0F / 16384);
  return std::pow((3424 + 32 * 2413 * power) / (4096 + 32 * 2392 * power), 2523.0F / 32);
}

// Both formats take RGB, with the high byte of each sample first.
std::string hdr10_rows(const FloatImage& image, ColorSpace space) {
  std::string rows;
  rows.reserve(image.pixels.size() * 6);
  for (const FloatImage::Pixel& pixel : image.pixels) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const auto& [red, green, blue] = kBt709ToBt2020[channel];
      const float code =
          space == ColorSpace::ScRgb
              ? pq_of(kScRgbWhiteNits * (red * pixel[0] + green * pixel[1] + blue * pixel[2]))
              : saturate(pixel[channel]);
      const long sample = std::lround(code * 65535);
      rows += static_cast<char>(sample >> 8);
      rows += static_cast<char>(sample);
    }
  }
  return rows;
}

// libpng reports errors by longjmp, so nothing in this function may need destroying.
bool write_png(png_structp png, png_infop info, Size size, const std::string& rows) {
  if (info == nullptr || setjmp(png_jmpbuf(png)) != 0) return false;
  png_set_IHDR(png, info, size.width, size.height, 16, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  // These are H.273's codes for BT.2020, PQ, RGB and the full range.
  constexpr png_byte kHdr10[] = {9, 16, 0, 1};
  png_write_chunk(png, reinterpret_cast<png_const_bytep>("cICP"), kHdr10, sizeof kHdr10);
  for (std::size_t at = 0; at < rows.size(); at += rows.size() / size.height)
    png_write_row(png, reinterpret_cast<png_const_bytep>(&rows[at]));
  png_write_end(png, info);
  return true;
}

}  // namespace

Result<std::string> encode_hdr(const FloatImage& image, ColorSpace space, PictureFormat format) {
  const std::string rows = hdr10_rows(image, space);
  if (format == PictureFormat::Ppm) return ppm_header(image.size, 65535) + rows;
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp from, png_bytep data, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(from))->append(reinterpret_cast<char*>(data), count);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp /*from*/) {});
  const bool is_written = write_png(png, info, image.size, rows);
  png_destroy_write_struct(&png, &info);
  if (!is_written) return error(Code::IoError, "cannot encode a PNG");
  return bytes;
}

}  // namespace halation::cli
