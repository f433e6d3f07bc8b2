#include "cli/pictures/picture.hpp"

#include <algorithm>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include "cli/common.hpp"
#include "cli/pictures/metadata.hpp"
#include "cli/pictures/ppm.hpp"
#include "core/files/path.hpp"
#include "core/files/snapshot.hpp"
#include "core/images/codec.hpp"
#include "core/limits.hpp"
#include "core/names.hpp"
#include "core/os/os.hpp"

namespace halation::cli {
namespace {

constexpr Named<PictureFormat> kExtensions[] = {
    {PictureFormat::Png, ".png"}, {PictureFormat::Jpeg, ".jpg"}, {PictureFormat::Jpeg, ".jpeg"},
    {PictureFormat::Bmp, ".bmp"}, {PictureFormat::Tga, ".tga"},  {PictureFormat::Ppm, ".ppm"}};

constexpr std::string_view kForeignExtensions[] = {
    ".apng", ".avi", ".avif", ".dds", ".exr", ".flv",  ".gif",  ".hdr",  ".heic", ".ico",
    ".jxl",  ".m4v", ".mkv",  ".mov", ".mp4", ".mpeg", ".mpg",  ".ogv",  ".pam",  ".pdf",
    ".pfm",  ".pgm", ".qoi",  ".svg", ".tif", ".tiff", ".webm", ".webp", ".wmv",  ".y4m"};

// Above 90, stb keeps the colours at full resolution, which a phosphor mask needs.
constexpr int kJpegQuality = 95;

void append_bytes(void* text, void* bytes, int count) {
  static_cast<std::string*>(text)->append(static_cast<char*>(bytes),
                                          static_cast<std::size_t>(count));
}

// The format has the bottom row first, and a negative scale stands for little-endian floats.
std::string encode_float_map(const FloatImage& image, std::size_t first_channel,
                             std::size_t channels) {
  const auto [width, height] = image.size;
  std::string bytes = fmt::format("{}\n{} {}\n-1.0\n", channels == 1 ? "Pf" : "PF", width, height);
  for (std::size_t y = height; y-- > 0;) {
    for (const FloatImage::Pixel& pixel : std::span(image.pixels).subspan(y * width, width))
      bytes.append(reinterpret_cast<const char*>(&pixel[first_channel]), channels * sizeof(float));
  }
  return bytes;
}

}  // namespace

std::vector<std::string> picture_extensions() { return names_in(kExtensions); }

bool is_picture_name(std::string_view path) {
  return value_of(kExtensions, path::extension(path)).has_value();
}

bool is_foreign_name(std::string_view path) {
  return std::ranges::count(kForeignExtensions, path::extension(path)) > 0;
}

Result<PictureFormat> format_of(const std::string& path) {
  const std::string extension = path::extension(path);
  if (is_foreign_name(path)) {
    return usage_error(
        "cannot write {}; name a .png, .jpg, .bmp, .tga or .ppm, or pipe '--output -' into ffmpeg",
        extension);
  }
  return value_of(kExtensions, extension).value_or(PictureFormat::Png);
}

Result<Image> read_picture(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes,
                   read_file(*os::native_files(), path, limits::kImageFileBytes));
  Diagnostics warnings;
  std::string_view rest = bytes;
  const bool is_ppm = bytes.starts_with(kPpmSignature);
  auto image = is_ppm ? consume_ppm(rest) : decode_image(bytes, &warnings);
  for (const Diagnostic& each : warnings) print(in_file(path, each));
  if (!image) return in_file(path, image.error());
  for (std::size_t alpha = 3; alpha < image->pixels.size(); alpha += 4) image->pixels[alpha] = 255;
  if (is_ppm ? rest.find(kPpmSignature) != std::string_view::npos : is_animated_png(bytes))
    print_note("'{}' holds several frames, and all but the first are left out", path);
  return upright(*std::move(image), bytes);
}

bool is_animation(const std::string& path) {
  const auto file = os::read_if_present(path, limits::kImageFileBytes);
  return file && is_animated_png(file->bytes);
}

bool has_16_bits(const std::string& path) {
  constexpr std::size_t kPngDepthAt = 24;
  const auto file = os::read_if_present(path, limits::kImageFileBytes);
  if (!file || !file->bytes.starts_with("\x89PNG")) return is_deep_ppm(path);
  return file->bytes.size() > kPngDepthAt && file->bytes[kPngDepthAt] == 16;
}

Result<std::string> encode(const Image& image, PictureFormat format) {
  if (format == PictureFormat::Png) return encode_png(image, false);
  std::string ppm = encode_ppm(image);
  if (format == PictureFormat::Ppm) return ppm;
  // A PPM ends in the very rows that stb takes.
  const char* const rows = &ppm[ppm.size() - image.pixels.size() / 4 * 3];
  const auto width = static_cast<int>(image.size.width);
  const auto height = static_cast<int>(image.size.height);
  std::string bytes;
  const int is_written =
      format == PictureFormat::Jpeg
          ? stbi_write_jpg_to_func(append_bytes, &bytes, width, height, 3, rows, kJpegQuality)
      : format == PictureFormat::Bmp
          ? stbi_write_bmp_to_func(append_bytes, &bytes, width, height, 3, rows)
          : stbi_write_tga_to_func(append_bytes, &bytes, width, height, 3, rows);
  if (is_written == 0) return error(Code::IoError, "cannot encode the picture");
  return bytes;
}

std::string encode_float_colors(const FloatImage& image) { return encode_float_map(image, 0, 3); }
std::string encode_float_alpha(const FloatImage& image) { return encode_float_map(image, 3, 1); }

}  // namespace halation::cli
