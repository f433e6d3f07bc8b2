#include "cli/render/frame_options.hpp"

#include <algorithm>
#include <cmath>

#include "cli/common.hpp"
#include "core/limits.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "runtime/graph/input_copies.hpp"

namespace halation::cli {
namespace {

constexpr std::uint32_t kDefaultScale = 4;
constexpr std::uint32_t kLargestDefaultSide = 4096;

constexpr Named<ColorSpace> kColorSpaces[] = {{ColorSpace::Sdr, "sdr"},
                                              {ColorSpace::Hdr10, "hdr10"},
                                              {ColorSpace::ScRgb, "scrgb"},
                                              {ColorSpace::PqScRgb, "pq-scrgb"}};

Result<Rect> parse_crop(const std::string& text, Size input) {
  const auto parts = split(text, ',');
  const auto x = parts.size() == 3 ? parse_index(parts[0]) : std::nullopt;
  const auto y = parts.size() == 3 ? parse_index(parts[1]) : std::nullopt;
  if (!x || !y) return usage_error("'{}' is not a valid crop; write X,Y,WIDTHxHEIGHT", text);
  ASSIGN_OR_RETURN(const Size size, parse_size(std::string(parts[2])));
  if (std::uint64_t{*x} + size.width > input.width ||
      std::uint64_t{*y} + size.height > input.height)
    return usage_error("the crop {} extends outside the input of {}x{}", text, input.width,
                       input.height);
  return Rect{static_cast<std::int32_t>(*x), static_cast<std::int32_t>(*y), size};
}

// Reads a number, or two with ':' or '/' between them. Returns 0 for anything else.
float parse_ratio(std::string_view text) {
  float ratio = consume_float(text).value_or(0);
  if (consume(text, ":") || consume(text, "/")) ratio /= consume_float(text).value_or(0);
  return text.empty() ? ratio : 0;
}

Result<float> parse_fps(const std::string& text) {
  if (const float fps = parse_ratio(text); fps >= 0.01F && fps <= 10'000) return fps;
  return usage_error("--fps takes a rate such as 30 or 30000/1001, from 0.01 to 10000, not '{}'",
                     text);
}

Result<float> parse_aspect(const std::string& text) {
  if (const float aspect = parse_ratio(text); aspect >= 0.01F && aspect <= 100) return aspect;
  return usage_error(
      "'{}' is not a valid aspect ratio; write one such as 4:3 or 1.333, from 0.01 to 100", text);
}

Size default_viewport(const Frame& frame) {
  const Size picture = runtime::picture_size(frame);
  const std::uint32_t scale =
      std::clamp(kLargestDefaultSide / std::max(picture.width, picture.height), 1U, kDefaultScale);
  Size size{picture.width * scale, picture.height * scale};
  // Video encoders want an even width.
  if (frame.original_aspect > 0) {
    const double pairs = std::round(size.height * double{frame.original_aspect} / 2);
    size.width = 2 * static_cast<std::uint32_t>(std::clamp(pairs, 1.0, limits::kImageSide / 2.0));
  }
  return frame.rotation % 2 == 1 ? Size{size.height, size.width} : size;
}

}  // namespace

void FrameOptions::declare(Arguments& arguments) {
  arguments.add("--size", "WxH", size,
                "The viewport (default: four times the input, at most 4096 a side)");
  arguments.add("--crop", "X,Y,WxH", crop, "Use only this part of the input");
  arguments.add("--native", "WxH", native, "Reduce an upscaled input to this size first");
  arguments.add("--aspect", "A", aspect,
                "The game's aspect ratio, such as 4:3 (default: the input's)");
  arguments.add("--fps", "RATE", fps, "The input's frame rate, such as 29.97 (default: 60)");
  arguments.add("--rotation", "N", rotation, "Quarter turns, counter-clockwise", 0, 3);
  arguments.add("--subframes", "N", subframes, "Draw each frame N times, as a fast screen does", 1,
                64);
  arguments.add_flag("--rewind", rewinds, "Tell the shaders that the game is running backwards");
  arguments.add("--color-space", "SPACE", color_space,
                "The screen's colour space: sdr (default), hdr10, scrgb or pq-scrgb");
  arguments.suggest("--color-space", names_in(kColorSpaces));
}

Result<ColorSpace> FrameOptions::output_space() const {
  if (const auto space = value_of(kColorSpaces, color_space)) return *space;
  return usage_error("the colour space must be sdr, hdr10, scrgb or pq-scrgb, not '{}'",
                     color_space);
}

Result<Frame> FrameOptions::frame_for(Size input) const {
  Frame frame{.input_size = input,
              .rewinding = rewinds,
              .rotation = rotation,
              .total_subframes = subframes};
  ASSIGN_OR_RETURN(frame.color_space, output_space());
  if (!crop.empty()) {
    ASSIGN_OR_RETURN(frame.input_crop, parse_crop(crop, input));
  }
  if (!native.empty()) {
    ASSIGN_OR_RETURN(frame.native_size, parse_size(native));
  }
  if (!aspect.empty()) {
    ASSIGN_OR_RETURN(frame.original_aspect, parse_aspect(aspect));
  }
  if (!fps.empty()) {
    ASSIGN_OR_RETURN(frame.original_fps, parse_fps(fps));
    frame.frame_time_delta = static_cast<std::uint32_t>(std::lround(1e6 / frame.original_fps));
  }
  ASSIGN_OR_RETURN(frame.output_size, size.empty() ? default_viewport(frame) : parse_size(size));
  return frame;
}

}  // namespace halation::cli
