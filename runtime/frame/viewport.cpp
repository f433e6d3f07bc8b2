// Places the picture in the output.
#include <algorithm>
#include <cmath>

#include "runtime/graph/input_copies.hpp"

namespace halation {
namespace {

// Sizes are worked out along the picture's own axes, before it is rotated.
struct Shape {
  Size picture;
  double aspect;
  Size room;
};

std::uint32_t nearest_side(double exact, std::uint32_t most) {
  return static_cast<std::uint32_t>(std::clamp<double>(std::round(exact), 1, most));
}

Size fit_aspect(const Shape& shape) {
  return {nearest_side(shape.room.height * shape.aspect, shape.room.width),
          nearest_side(shape.room.width / shape.aspect, shape.room.height)};
}

Size fit_whole(const Shape& shape, bool has_whole_columns) {
  const auto [picture, aspect, room] = shape;
  const Size largest = fit_aspect(shape);
  const std::uint32_t height = largest.height / picture.height * picture.height;
  if (height == 0) return largest;
  const std::uint32_t step = has_whole_columns && picture.width <= room.width ? picture.width : 1;
  return {nearest_side(height * aspect / step, room.width / step) * step, height};
}

}  // namespace

Rect fit_viewport(const Frame& frame, Fit fit) {
  const Size picture = runtime::picture_size(frame);
  const Size output = frame.output_size;
  if (std::min({picture.width, picture.height, output.width, output.height}) == 0) return {};
  const auto turned = [&](Size size) {
    return frame.rotation % 2 == 1 ? Size{size.height, size.width} : size;
  };
  const Shape shape{picture, runtime::picture_aspect(frame), turned(output)};
  const Size size =
      turned(fit == Fit::Aspect ? fit_aspect(shape) : fit_whole(shape, fit == Fit::WholeMultiples));
  return {static_cast<std::int32_t>((output.width - size.width) / 2),
          static_cast<std::int32_t>((output.height - size.height) / 2), size};
}

}  // namespace halation
