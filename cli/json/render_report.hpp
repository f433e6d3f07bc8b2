// What `render` has found out about a chain.
#pragma once

#include <optional>

#include "halation/image.hpp"
#include "halation/settings.hpp"

namespace halation::json {

struct Point {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
};

struct Sample {
  Point place;
  std::vector<float> channels;
};

/// The lowest and the highest of some finite values.
struct ValueRange {
  float min = 0;
  float max = 0;
};

/// The values are those that the shader wrote, before an 8-bit or 10-bit format clamped them.
struct PassReport {
  std::string shader;
  Size size;
  Format format = Format::Unspecified;
  std::optional<double> milliseconds{};
  std::optional<ValueRange> color{};
  std::optional<ValueRange> alpha{};
  std::uint64_t nan = 0;  ///< These two count pixels.
  std::uint64_t infinite = 0;
  std::optional<Point> first_fault{};  ///< It is the first pixel with a NaN or an infinity.
  std::optional<Sample> probe{};
};

/// Where a chain first makes a NaN or an infinity.
struct Fault {
  std::uint32_t pass = 0;
  std::uint64_t frame = 0;
  bool is_nan = false;
  Point output_pixel;
};

struct RenderReport {
  std::string device;
  Size size{};
  std::uint64_t frames = 0;
  std::uint64_t warm_up_frames = 0;
  double frame_milliseconds = 0;  ///< It is the time on the clock for a whole frame.
  std::vector<PassReport> passes{};
  std::optional<double> total_milliseconds{};  ///< It is the sum of the passes' times.
  std::optional<Fault> first_fault{};
  std::optional<Sample> input_probe{};
};

}  // namespace halation::json
