// The pixels that `render` takes from a file, and those that it gives.
#include <zlib.h>

#include "tests/cli/rendering.hpp"

namespace halation::test {
namespace {

using namespace std::string_literals;

std::string big_endian(std::size_t number, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(number >> (8 * bytes));
  return text;
}

// Both have a field for the image's width before the one for the orientation.
std::string exif(char orientation, bool is_big_endian) {
  if (is_big_endian)
    return "MM\0*\0\0\0\x08\0\x02\x01\0\0\x03\0\0\0\x01\0\x03\0\0\x01\x12\0\x03\0\0\0\x01\0"s +
           orientation + std::string(6, '\0');
  return "II*\0\x08\0\0\0\x02\0\0\x01\x03\0\x01\0\0\0\x03\0\0\0\x12\x01\x03\0\x01\0\0\0"s +
         orientation + std::string(7, '\0');
}

std::string png_with(std::string png, const std::string& data) {
  const std::string body = "eXIf" + data;
  const auto checksum =
      crc32(0, reinterpret_cast<const Bytef*>(body.data()), static_cast<uInt>(body.size()));
  return png.insert(33, big_endian(data.size(), 4) + body + big_endian(checksum, 4));
}

std::string jpeg_with(std::string jpeg, const std::string& data) {
  return jpeg.insert(20, "\xff\xe1" + big_endian(data.size() + 8, 2) + "Exif\0\0"s + data);
}

// Returns the rows, with a digit for each pixel's grey.
std::string rows_of(const Image& image) {
  std::string rows;
  for (std::size_t i = 0; i < image.pixels.size() / 4; ++i) {
    if (i > 0 && i % image.size.width == 0) rows += ' ';
    rows += static_cast<char>('0' + (image.pixels[4 * i] + 20) / 40);
  }
  return rows;
}

TEST_CASE("An input is turned upright as its Exif says, and a texture is not", "[cli][gpu]") {
  const Rendering box;
  box.write_preset({{}});
  Image stored{{3, 2}};
  for (std::uint8_t grey = 40; stored.pixels.size() < 24; grey += 40)
    stored.pixels.insert(stored.pixels.end(), {grey, grey, grey, 255});
  box.write("plain.png", stored);
  box.rendered("--input plain.png --output plain.jpg --size 3x2");
  // These follow the table of orientations in the TIFF standard.
  const std::vector<std::string> expected{"123 456",  "321 654",  "654 321",  "456 123",
                                          "14 25 36", "41 52 63", "63 52 41", "36 25 14"};
  for (char i = 1; i <= 8; ++i) {
    box.write(fmt::format("in/{:d}.png", i), png_with(box.read("plain.png"), exif(i, i % 2 == 0)));
    box.write(fmt::format("in/{:d}.jpg", i), jpeg_with(box.read("plain.jpg"), exif(i, i % 2 == 1)));
  }
  const std::string whole = exif(6, true);
  for (std::size_t length = 0; length < 30; ++length)
    box.write(fmt::format("in/cut{}.jpg", length),
              jpeg_with(box.read("plain.jpg"), whole.substr(0, length)));
  box.rendered("--input in --output out");
  const auto drawn = [&](const std::string& name) {
    const Image large = box.picture("out/" + name);
    Image small{{large.size.width / 4, large.size.height / 4}};
    for (std::size_t y = 2; y < large.size.height; y += 4) {
      for (std::size_t x = 2; x < large.size.width; x += 4)
        small.pixels.insert(small.pixels.end(), 4, large.pixels[4 * (y * large.size.width + x)]);
    }
    return rows_of(small);
  };
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(drawn(fmt::format("{}.png", i + 1)) == expected[i]);
    CHECK(drawn(fmt::format("{}.jpg", i + 1)) == expected[i]);
  }
  CHECK(drawn("cut29.jpg") == expected[0]);

  box.write_preset({{.main = "FragColor = texture(T, uv);",
                     .declarations = "layout(binding = 2) uniform sampler2D T;"}},
                   "textures = T\nT = in/3.jpg");
  box.rendered("--input in.png --output o.png --size 3x2");
  CHECK(rows_of(box.picture("o.png")) == expected[0]);
}

TEST_CASE("--probe and --passes change no pixel of the output", "[cli][gpu][backends]") {
  const Rendering box;
  // Many pixels' centres fall on a line between two of the input's, where rounding picks the side.
  Image checks{{256, 224}};
  for (std::size_t i = 0; i < std::size_t{256} * 224; ++i)
    checks.pixels.insert(checks.pixels.end(), 4, (i + i / 256) % 2 == 0 ? 255 : 0);
  box.write("checks.png", checks);
  box.write_preset({{}});
  const std::string backend = GENERATE(from_range(command_backends()));
  for (const char* options :
       {"--size 384x336", "--size 336x384 --rotation 1", "--size 96x80 --color-space hdr10"}) {
    const std::string arguments =
        fmt::format("--input checks.png --backend {} {}", backend, options);
    INFO(arguments);
    box.rendered(arguments + " --output plain.ppm");
    box.rendered(arguments + " --output probed.ppm --probe 1,1 --passes passes");
    CHECK((box.read("plain.ppm") == box.read("probed.ppm")));
  }
  box.rendered("--input checks.png --size 384x336 --output o.png --passes . --backend " + backend);
  CHECK((box.picture("pass0.png").pixels == box.picture("o.png").pixels));
}

}  // namespace
}  // namespace halation::test
