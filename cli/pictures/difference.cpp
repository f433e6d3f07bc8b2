#include "cli/pictures/difference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cli/common.hpp"

namespace halation::cli {

Difference difference_of(const Image& first, const Image& second) {
  Difference difference;
  double squares = 0;
  for (std::size_t pixel = 0; pixel < first.pixels.size(); pixel += 4) {
    int largest = 0;
    for (std::size_t i = pixel; i < pixel + 3; ++i) {
      const int error = std::abs(first.pixels[i] - second.pixels[i]);
      squares += error * error;
      largest = std::max(largest, error);
    }
    difference.pixels += largest > 0 ? 1 : 0;
    difference.largest_error = std::max(difference.largest_error, largest);
  }
  const double mean = squares / (0.75 * static_cast<double>(first.pixels.size()));
  difference.psnr =
      mean > 0 ? 10 * std::log10(255 * 255 / mean) : std::numeric_limits<double>::infinity();
  return difference;
}

std::string describe(const Difference& difference) {
  if (difference.pixels == 0) return "identical";
  // Rounding up could show a picture that fails as if it had reached the limit.
  return fmt::format("{:.1f} dB, with errors of up to {} in {}",
                     std::floor(difference.psnr * 10) / 10,
                     count_of(static_cast<std::size_t>(difference.largest_error), "level"),
                     count_of(difference.pixels, "pixel"));
}

Image difference_picture(const Image& first, const Image& second) {
  Image picture = first;
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const int error = std::abs(first.pixels[i] - second.pixels[i]);
    const int shown = error == 0 ? 0 : std::min(64 + 8 * error, 255);
    picture.pixels[i] = static_cast<std::uint8_t>(i % 4 == 3 ? 255 : shown);
  }
  return picture;
}

}  // namespace halation::cli
