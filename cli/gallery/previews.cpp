#include "cli/gallery/previews.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace halation::cli {
namespace {

constexpr std::uint32_t kSmallestThumbnailSide = 240;
constexpr Size kDetailSize{192, 64};
constexpr float kGamma = 2.2F;

std::size_t offset_of(const Image& image, std::size_t x, std::size_t y) {
  return (y * image.size.width + x) * 4;
}

Image opaque_image(Size size) {
  return {size, std::vector<std::uint8_t>(std::size_t{4} * size.width * size.height, 255)};
}

}  // namespace

// The factor is a power of two, since any other would beat against scanlines at the usual scale.
Image thumbnail_of(const Image& picture) {
  const auto [width, height] = picture.size;
  std::uint32_t factor = 1;
  while (std::max(width, height) / (factor * 2) >= kSmallestThumbnailSide &&
         std::min(width, height) >= factor * 2)
    factor *= 2;
  std::array<float, 256> light{};
  for (std::size_t code = 0; code < light.size(); ++code)
    light[code] =
        std::pow(static_cast<float>(code) / 255, kGamma) / static_cast<float>(factor * factor);

  Image small = opaque_image({width / factor, height / factor});
  std::vector<float> sums(small.pixels.size());
  for (std::size_t y = 0; y < std::size_t{small.size.height} * factor; ++y) {
    for (std::size_t x = 0; x < std::size_t{small.size.width} * factor; ++x) {
      for (std::size_t channel = 0; channel < 4; ++channel)
        sums[offset_of(small, x / factor, y / factor) + channel] +=
            light[picture.pixels[offset_of(picture, x, y) + channel]];
    }
  }
  std::ranges::transform(sums, small.pixels.begin(), [](float sum) {
    return static_cast<std::uint8_t>(std::lround(255 * std::pow(std::min(sum, 1.0F), 1 / kGamma)));
  });
  return small;
}

Image detail_of(const Image& picture) {
  Image detail = opaque_image({std::min(kDetailSize.width, picture.size.width),
                               std::min(kDetailSize.height, picture.size.height)});
  const std::size_t left = (picture.size.width - detail.size.width) / 2;
  const std::size_t top = (picture.size.height - detail.size.height) / 2;
  for (std::size_t y = 0; y < detail.size.height; ++y) {
    std::copy_n(&picture.pixels[offset_of(picture, left, top + y)], 4 * detail.size.width,
                &detail.pixels[offset_of(detail, 0, y)]);
  }
  return detail;
}

}  // namespace halation::cli
