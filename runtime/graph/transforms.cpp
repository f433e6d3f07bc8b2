#include "runtime/graph/transforms.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace halation::runtime {
namespace {

constexpr Matrix kIdentity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
constexpr Matrix kUnitSquareToClip{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, -1, -1, 0, 1};

Matrix flipped_if(bool flip, Matrix matrix) {
  for (std::size_t y = 1; flip && y < matrix.size(); y += 4) matrix[y] = -matrix[y];
  return matrix;
}

}  // namespace

Matrix inner_mvp(const DeviceTraits& device) {
  return flipped_if(device.clip_y_is_up, device.uses_clip_quad ? kIdentity : kUnitSquareToClip);
}

Matrix final_mvp(const Frame& frame, const DeviceTraits& device, Quad quad) {
  if (quad == Quad::Clip) {
    // This first takes the quad to the unit square.
    Matrix matrix = final_mvp(frame, device);
    for (std::size_t i = 0; i < 8; ++i) matrix[12 + i % 4] += matrix[i] /= 2;
    return matrix;
  }
  if (frame.mvp) return *frame.mvp;
  Matrix matrix = kUnitSquareToClip;
  // With y downwards, a quarter turn counter-clockwise takes (x, y) to (y, -x).
  for (std::uint32_t turn = 0; turn < frame.rotation % 4; ++turn) {
    for (std::size_t x = 0; x < matrix.size(); x += 4)
      matrix[x] = std::exchange(matrix[x + 1], -matrix[x]);
  }
  return flipped_if(frame.flip != device.clip_y_is_up, matrix);
}

Rect clipped(Rect rect, Size image) {
  const auto clip = [](std::int32_t start, std::uint32_t length, std::uint32_t bound) {
    const auto first = std::clamp<std::int64_t>(start, 0, bound);
    const auto end = std::clamp<std::int64_t>(std::int64_t{start} + length, 0, bound);
    return std::pair{static_cast<std::int32_t>(first), static_cast<std::uint32_t>(end - first)};
  };
  const auto [x, width] = clip(rect.x, rect.size.width, image.width);
  const auto [y, height] = clip(rect.y, rect.size.height, image.height);
  return {x, y, {width, height}};
}

bool fills_viewport(const Frame& frame) {
  if (!frame.mvp) return true;
  const Matrix& matrix = *frame.mvp;
  const auto at = [&](std::size_t row, std::size_t column) { return matrix.at(4 * column + row); };
  const auto spans_clip_space = [&](std::size_t row) {
    const std::size_t column = (row + frame.rotation) % 2;
    return std::abs(at(row, column)) == 2 && at(row, 1 - column) == 0 &&
           at(row, 3) == -at(row, column) / 2;
  };
  return spans_clip_space(0) && spans_clip_space(1) && at(3, 0) == 0 && at(3, 1) == 0 &&
         at(3, 3) == 1;
}

}  // namespace halation::runtime
