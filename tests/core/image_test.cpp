#include <png.h>
#include <zlib.h>

#include <cstdio>

// jpeglib.h needs <cstdio> before it.
#include <jpeglib.h>

#include "core/images/codec.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

using namespace std::string_literals;
using Bytes = std::vector<std::uint8_t>;

// Two equal rows, from libpng's own writer.
std::string make_png(std::uint32_t width, int depth, int color_type, Bytes row, bool interlaced) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp self, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(self))->append(data, data + size);
  };
  png_set_write_fn(png, &file, append, nullptr);
  png_set_IHDR(png, info, width, 2, depth, color_type, interlaced ? 1 : 0, 0, 0);
  png_set_gAMA(png, info, 1.0);  // To be ignored.
  const png_color palette[] = {{10, 20, 30}, {40, 50, 60}};
  const png_byte alpha = 70;
  if (color_type == PNG_COLOR_TYPE_PALETTE) {
    png_set_PLTE(png, info, palette, 2);
    png_set_tRNS(png, info, &alpha, 1, nullptr);
  }
  png_bytep rows[] = {row.data(), row.data()};
  png_set_rows(png, info, rows);
  png_write_png(png, info, 0, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

std::string make_jpeg(Bytes pixel, J_COLOR_SPACE space, bool progressive) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  Bytes storage(4096);
  unsigned char* out = storage.data();
  unsigned long size = storage.size();
  jpeg_mem_dest(&jpeg, &out, &size);
  jpeg.image_width = jpeg.image_height = 1;
  jpeg.input_components = static_cast<int>(pixel.size());
  jpeg.in_color_space = space;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  if (progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  JSAMPROW row = pixel.data();
  jpeg_write_scanlines(&jpeg, &row, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return {out, out + size};
}

TEST_CASE("Every kind of PNG becomes 8-bit RGBA, without gamma", "[core]") {
  const bool interlaced = GENERATE(false, true);
  const auto check = [&](int depth, int color_type, const Bytes& row, Bytes expected) {
    INFO("depth " << depth << ", type " << color_type);
    const Bytes first_row = expected;
    expected.insert(expected.end(), first_row.begin(), first_row.end());
    CHECK(must(decode_image(make_png(2, depth, color_type, row, interlaced))) ==
          Image{{2, 2}, expected});
  };
  check(1, PNG_COLOR_TYPE_GRAY, {0x40}, {0, 0, 0, 255, 255, 255, 255, 255});
  check(2, PNG_COLOR_TYPE_GRAY, {0x60}, {85, 85, 85, 255, 170, 170, 170, 255});
  check(4, PNG_COLOR_TYPE_GRAY, {0x1f}, {17, 17, 17, 255, 255, 255, 255, 255});
  check(8, PNG_COLOR_TYPE_GRAY, {5, 128}, {5, 5, 5, 255, 128, 128, 128, 255});
  check(16, PNG_COLOR_TYPE_GRAY, {5, 0, 128, 0}, {5, 5, 5, 255, 128, 128, 128, 255});
  check(8, PNG_COLOR_TYPE_GRAY_ALPHA, {1, 2, 3, 4}, {1, 1, 1, 2, 3, 3, 3, 4});
  check(8, PNG_COLOR_TYPE_RGB, {1, 2, 3, 4, 5, 6}, {1, 2, 3, 255, 4, 5, 6, 255});
  check(8, PNG_COLOR_TYPE_RGBA, {1, 2, 3, 4, 5, 6, 7, 8}, {1, 2, 3, 4, 5, 6, 7, 8});
  check(16, PNG_COLOR_TYPE_RGBA, {1, 9, 2, 9, 3, 9, 4, 9, 5, 9, 6, 9, 7, 9, 8, 9},
        {1, 2, 3, 4, 5, 6, 7, 8});
  for (const auto& [depth, row] :
       {std::pair{1, Bytes{0x40}}, {2, {0x10}}, {4, {0x01}}, {8, {0, 1}}}) {
    check(depth, PNG_COLOR_TYPE_PALETTE, row, {10, 20, 30, 70, 40, 50, 60, 255});
  }
}

TEST_CASE("JPEG, TGA and BMP decode with the top row first", "[core]") {
  const bool progressive = GENERATE(false, true);
  CHECK(must(decode_image(make_jpeg({90}, JCS_GRAYSCALE, progressive))).pixels ==
        Bytes{90, 90, 90, 255});
  const Bytes red = must(decode_image(make_jpeg({200, 0, 0}, JCS_RGB, progressive))).pixels;
  CHECK(std::abs(red[0] - 200) + red[1] + red[2] <= 3);
  CHECK(must(decode_image(make_jpeg({255, 100, 0, 255}, JCS_CMYK, progressive))).pixels ==
        Bytes{255, 100, 0, 255});

  // One pixel wide and two high, stored bottom up as BGR.
  const Image expected{{1, 2}, {6, 5, 4, 255, 3, 2, 1, 255}};
  CHECK(must(decode_image("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\30\0\1\2\3\4\5\6"s)) == expected);
  CHECK(must(decode_image("BM\76\0\0\0\0\0\0\0\66\0\0\0\50\0\0\0\1\0\0\0\2\0\0\0\1\0\30\0"s +
                          std::string(24, '\0') + "\1\2\3\0\4\5\6\0"s)) == expected);
}

TEST_CASE("A damaged or huge image is refused before memory is taken", "[core]") {
  const std::string png = make_png(2, 8, PNG_COLOR_TYPE_GRAY, {1, 2}, false);
  CHECK(refusal(decode_image(png.substr(0, png.size() - 25))).code == "bad-image");
  CHECK(refusal(decode_image(make_jpeg({90}, JCS_GRAYSCALE, false).substr(0, 200))).code ==
        "bad-image");
  CHECK(refusal(decode_image("just some text")).code == "bad-image");
  CHECK(refusal(decode_image("")).code == "bad-image");

  const auto declaring = [&](std::uint32_t side) {
    std::string forged = png;
    auto* bytes = reinterpret_cast<png_bytep>(forged.data());
    png_save_uint_32(bytes + 16, side);
    png_save_uint_32(bytes + 20, side);
    png_save_uint_32(bytes + 29, static_cast<png_uint_32>(crc32(0, bytes + 12, 17)));
    return refusal(decode_image(forged));
  };
  CHECK(contains(declaring(1'000'000'000).message, "the limit is 16384"));
  CHECK(contains(declaring(16384).message, "cannot hold"));
  CHECK(must(decode_image(make_png(16384, 8, PNG_COLOR_TYPE_GRAY, Bytes(16384), false))).size ==
        Size{16384, 2});
  CHECK(refusal(decode_image(make_png(16385, 8, PNG_COLOR_TYPE_GRAY, Bytes(16385), false))).code ==
        "limit");
}

}  // namespace
}  // namespace halation::test
