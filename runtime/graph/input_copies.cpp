#include "runtime/graph/input_copies.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/limits.hpp"
#include "runtime/graph/formats.hpp"

namespace halation::runtime {
namespace {

Rect crop_of(const Frame& frame) { return frame.input_crop.value_or(Rect{0, 0, frame.input_size}); }

bool is_within(Rect rect, Size bounds) {
  return rect.x >= 0 && std::int64_t{rect.x} + rect.size.width <= bounds.width && rect.y >= 0 &&
         std::int64_t{rect.y} + rect.size.height <= bounds.height;
}

// The copy program has no texture matrix, so the quad is stretched until `part` fills clip space.
Matrix mvp_for(Rect part, Size whole, bool flips) {
  const auto axis = [](double start, double length, double side, double sign) {
    return std::pair(static_cast<float>(sign * 2 * side / length),
                     static_cast<float>(-sign * (2 * start / length + 1)));
  };
  const auto [x_scale, x_offset] = axis(part.x, part.size.width, whole.width, 1);
  const auto [y_scale, y_offset] = axis(part.y, part.size.height, whole.height, flips ? -1 : 1);
  return {x_scale, 0, 0, 0, 0, y_scale, 0, 0, 0, 0, 1, 0, x_offset, y_offset, 0, 1};
}

// Each draw halves the pixels that stand for one native pixel, rounding up, and so never mixes
// what belongs to two. A huge factor shrinks faster, which keeps the last draw's boxes small.
std::uint32_t next_side(std::uint32_t side, std::uint32_t native, std::uint32_t draws_left) {
  constexpr std::uint32_t kLargestBoxSide = 32;
  std::uint32_t largest_factor = 1;
  while (--draws_left > 0) largest_factor *= kLargestBoxSide;
  return native * std::min((side + 2 * native - 1) / (2 * native), largest_factor);
}

std::array<float, 2> box_for(Size part, Size whole, Size next) {
  const auto is_one_sample = [](std::uint32_t from, std::uint32_t to) {
    return from == to || from == 2 * to;
  };
  if (is_one_sample(part.width, next.width) && is_one_sample(part.height, next.height)) return {};
  return {static_cast<float>(1.0 * part.width / next.width / whole.width),
          static_cast<float>(1.0 * part.height / next.height / whole.height)};
}

}  // namespace

Size picture_size(const Frame& frame) {
  const auto reduced = [](std::uint32_t side, std::uint32_t native) {
    return native == 0 ? side : std::min(side, native);
  };
  const Size cropped = crop_of(frame).size;
  return {reduced(cropped.width, frame.native_size.width),
          reduced(cropped.height, frame.native_size.height)};
}

float picture_aspect(const Frame& frame) {
  if (frame.original_aspect > 0) return frame.original_aspect;
  const Size size = picture_size(frame);
  return static_cast<float>(size.width) / static_cast<float>(size.height);
}

Result<InputCopies> input_copies(const Frame& frame, const DeviceTraits& device) {
  Rect part = crop_of(frame);
  Size whole = frame.input_size;
  if (!is_within(part, whole)) {
    return error(Code::BadArgument, "the crop of {}x{} at {},{} leaves the input of {}x{}",
                 part.size.width, part.size.height, part.x, part.y, whole.width, whole.height);
  }
  InputCopies copies;
  if (frame.input_layer && device.no_layer_views) {
    copies.layer = part;
    whole = part.size;
    part = {0, 0, whole};
  }
  const Size native = picture_size(frame);
  const bool changes_texels =
      frame.input_flipped || frame.input_swaps_red_blue || frame.input_is_opaque;
  while (whole != native || (changes_texels && copies.draw_count == 0)) {
    const bool is_first = copies.draw_count == 0;
    const bool flips = is_first && frame.input_flipped;
    const std::uint32_t draws_left = kMostInputDraws - copies.draw_count;
    const Size next{next_side(part.size.width, native.width, draws_left),
                    next_side(part.size.height, native.height, draws_left)};
    copies.draws[copies.draw_count++] = {next,
                                         mvp_for(part, whole, flips != device.clip_y_is_up),
                                         next != part.size,
                                         box_for(part.size, whole, next),
                                         is_first && frame.input_swaps_red_blue,
                                         frame.input_is_opaque};
    whole = next;
    part = {0, 0, whole};
  }
  if (copies.draw_count > 0 && sample_type_of(frame.input_format) != SampleType::Float)
    return error(Code::Unsupported,
                 "an input of integers cannot be cropped, flipped, reduced or recoloured");
  return copies;
}

bool reduces_input(const Frame& frame) { return picture_size(frame) != crop_of(frame).size; }

}  // namespace halation::runtime
