#include "drawing.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string_view>

namespace libra {
namespace {

// librashader leaves rotation to its client. Passing this matrix stops `rotation` alone from
// turning the picture.
constexpr float kDefaultMvp[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, -1, -1, 0, 1};

void read_options(const FrameOptions* options, halation_frame& frame) {
  if (options == nullptr) return;
  frame.clear_history = options->clear_history;
  frame.rewinding = options->frame_direction < 0;
  if (options->version < 1) return;
  frame.rotation = options->rotation;
  frame.total_subframes = options->total_subframes;
  frame.current_subframe = options->current_subframe;
  if (options->version < 2) return;
  frame.original_aspect = options->aspect_ratio;
  frame.original_fps = options->frames_per_second;
  frame.frame_time_delta = std::min(options->frametime_delta, UINT32_MAX / 1000) * 1000;
  if (options->version < 4) return;
  frame.color_space = options->color_space;
  frame.brightness_nits = options->brightness_nits;
  frame.expand_gamut = options->expand_gamut;
  if (options->version < 5) return;
  std::ranges::copy(options->gyroscope, frame.gyroscope);
  std::ranges::copy(options->accelerometer, frame.accelerometer);
  std::ranges::copy(options->accelerometer_rest, frame.accelerometer_rest);
}

std::int32_t pixel_of(float position) {
  return std::abs(position) < 1e9F ? static_cast<std::int32_t>(position) : 0;
}

}  // namespace

Frame::Frame(std::size_t count, const Viewport* area, const float* matrix,
             const FrameOptions* options)
    : halation_frame{} {
  size = sizeof(halation_frame);
  frame_count = count;
  clear_output = true;
  mvp = matrix != nullptr ? matrix : kDefaultMvp;
  if (area != nullptr) {
    rectangle_ = {pixel_of(area->x), pixel_of(area->y), area->width, area->height};
    viewport = &rectangle_;
  }
  read_options(options, *this);
}

std::array<float, 16> for_our_quad(const float* mvp) {
  std::array<float, 16> turned{};
  std::copy_n(mvp, turned.size(), turned.begin());
  for (std::size_t row = 0; row < 4; ++row) {
    turned[12 + row] += turned[4 + row];
    turned[4 + row] = -turned[4 + row];
  }
  return turned;
}

bool wants_auto_bake() {
  const char* setting = std::getenv("HALATION_AUTO_BAKE");
  return setting == nullptr || std::string_view(setting) != "0";
}

}  // namespace libra
