#include "cli/pictures/metadata.hpp"

#include <algorithm>
#include <optional>

#include "core/text.hpp"

namespace halation::cli {
namespace {

constexpr std::string_view kExifSignature{"Exif\0\0", 6};
constexpr std::uint32_t kOrientationTag = 0x112;

std::string_view part(std::string_view bytes, std::uint64_t start,
                      std::size_t length = std::string_view::npos) {
  return start < bytes.size() ? bytes.substr(static_cast<std::size_t>(start), length) : "";
}

std::uint32_t number_in(std::string_view bytes, bool is_big_endian = true) {
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    number =
        number << 8 | static_cast<std::uint8_t>(bytes[is_big_endian ? i : bytes.size() - 1 - i]);
  return number;
}

// A chunk is its data's length, its name, its data and a checksum.
std::optional<std::string_view> png_chunk(std::string_view bytes, std::string_view name) {
  if (!consume(bytes, "\x89PNG\r\n\x1a\n")) return std::nullopt;
  while (!bytes.empty()) {
    const std::uint32_t length = number_in(part(bytes, 0, 4));
    if (part(bytes, 4, 4) == name) return part(bytes, 8, length);
    bytes = part(bytes, std::uint64_t{length} + 12);
  }
  return std::nullopt;
}

// A segment is 0xFF, its kind, a length that counts itself, and its data. Exif's kind is APP1.
std::string_view exif_of_jpeg(std::string_view bytes) {
  if (!consume(bytes, "\xff\xd8")) return {};
  while (consume(bytes, "\xff") && !bytes.starts_with('\xda')) {
    if (bytes.starts_with('\xff')) continue;  // Padding.
    const std::uint32_t length = number_in(part(bytes, 1, 2));
    std::string_view data = part(part(bytes, 1, length), 2);
    if (bytes.starts_with('\xe1') && consume(data, kExifSignature)) return data;
    bytes = part(bytes, length + 1);
  }
  return {};
}

// Exif is laid out as TIFF: a byte order, and the offset of a list of fields of 12 bytes each.
std::uint32_t orientation_in(std::string_view exif) {
  const auto number_at = [&](std::uint64_t start, std::size_t length) {
    return number_in(part(exif, start, length), exif.starts_with("MM"));
  };
  const std::uint64_t list = number_at(4, 4);
  for (std::uint64_t i = 0; i < number_at(list, 2); ++i) {
    const std::uint64_t field = list + 2 + 12 * i;
    if (number_at(field, 2) == kOrientationTag) return number_at(field + 8, 2);
  }
  return 1;
}

}  // namespace

Image upright(Image image, std::string_view bytes) {
  const std::uint32_t orientation =
      orientation_in(png_chunk(bytes, "eXIf").value_or(exif_of_jpeg(bytes)));
  if (orientation < 2 || orientation > 8) return image;
  const bool transposes = orientation >= 5;
  const bool mirrors_x = orientation % 4 >= 2;
  const bool mirrors_y = orientation % 4 == 3 || orientation % 4 == 0;
  const auto [width, height] = transposes ? Size{image.size.height, image.size.width} : image.size;
  Image turned{{width, height}, std::vector<std::uint8_t>(image.pixels.size())};
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const std::size_t across = mirrors_x ? width - 1 - x : x;
      const std::size_t down = mirrors_y ? height - 1 - y : y;
      const std::size_t stored = transposes ? across * height + down : down * width + across;
      std::copy_n(&image.pixels[stored * 4], 4, &turned.pixels[(y * width + x) * 4]);
    }
  }
  return turned;
}

bool is_animated_png(std::string_view bytes) {
  return number_in(part(png_chunk(bytes, "acTL").value_or(""), 0, 4)) > 1;
}

}  // namespace halation::cli
