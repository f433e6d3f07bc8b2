#include "cli/render/inspection.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "cli/common.hpp"
#include "core/files/path.hpp"
#include "core/images/codec.hpp"
#include "core/os/os.hpp"
#include "loader/pass_format.hpp"
#include "presets/formats.hpp"
#include "runtime/graph/pass_graph.hpp"
#include "runtime/graph/pass_images.hpp"

namespace halation::cli {
namespace {

using json::PassReport;
using json::Point;

constexpr int kTimedFrames = 5;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// Calls `measure` after each of some frames. The driver may still be compiling in the first.
Result<> repeat_frame(Renderer& renderer, const std::function<void(double)>& measure) {
  RETURN_IF_FAILED(renderer.redraw());
  for (int i = 0; i < kTimedFrames; ++i) {
    const auto start = std::chrono::steady_clock::now();
    RETURN_IF_FAILED(renderer.redraw());
    measure(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                .count());
  }
  return {};
}

Result<> time_passes(Renderer& renderer, json::RenderReport& report) {
  std::vector<double> frames;
  std::vector<std::vector<double>> passes(report.passes.size());
  RETURN_IF_FAILED(repeat_frame(renderer, [&](double milliseconds) {
    frames.push_back(milliseconds);
    const std::vector<double> times = renderer.chain().pass_times();
    for (std::size_t i = 0; i < std::min(times.size(), passes.size()); ++i)
      passes[i].push_back(times[i]);
  }));
  report.frame_milliseconds = median(frames);
  for (std::size_t i = 0; i < passes.size() && !passes[i].empty(); ++i) {
    const double milliseconds = median(passes[i]);
    report.passes[i].milliseconds = milliseconds;
    report.total_milliseconds = report.total_milliseconds.value_or(0) + milliseconds;
  }
  return {};
}

std::size_t channels_of(Format format) {
  const std::string_view name = presets::info_of(format).name;
  return static_cast<std::size_t>(std::ranges::count_if(
      name.substr(0, name.find('_')), [](char c) { return c >= 'A' && c <= 'Z'; }));
}

bool holds_floats(Format format) { return presets::info_of(format).name.ends_with("SFLOAT"); }

// Only a float format keeps a NaN, so any other pass has to run again.
Result<FloatImage> read_values(Renderer& renderer, std::uint32_t index, const PassReport& pass) {
  const SampleType type = presets::info_of(pass.format).sample_type;
  const Format widest = type == SampleType::Float  ? Format::R32G32B32A32_SFLOAT
                        : type == SampleType::Uint ? Format::R32G32B32A32_UINT
                                                   : Format::R32G32B32A32_SINT;
  ASSIGN_OR_RETURN(const headless::Pixels pixels,
                   renderer.read_pass(index, pass.size, widest, !holds_floats(pass.format)));
  FloatImage image = to_floats(pixels);
  for (std::size_t channel = channels_of(pass.format); channel < 4; ++channel) {
    for (FloatImage::Pixel& pixel : image.pixels) pixel[channel] = channel == 3 ? 1 : 0;
  }
  return image;
}

void add_statistics(const FloatImage& image, PassReport& pass) {
  const std::size_t channels = channels_of(pass.format);
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    bool has_nan = false;
    bool has_infinity = false;
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const float value = image.pixels[i][channel];
      has_nan |= std::isnan(value);
      has_infinity |= std::isinf(value);
      if (!std::isfinite(value)) continue;
      auto& range = channel == 3 ? pass.alpha : pass.color;
      const json::ValueRange before = range.value_or(json::ValueRange{value, value});
      range = {std::min(before.min, value), std::max(before.max, value)};
    }
    pass.nan += has_nan ? 1 : 0;
    pass.infinite += has_infinity ? 1 : 0;
    if ((has_nan || has_infinity) && !pass.first_fault) {
      pass.first_fault = {static_cast<std::uint32_t>(i % image.size.width),
                          static_cast<std::uint32_t>(i / image.size.width)};
    }
  }
}

// Returns the pixel of an upright image of `size` that lies under a pixel of the output.
Point pixel_under(Point point, const Frame& frame, Size size) {
  double u = (point.x + 0.5) / frame.output_size.width;
  double v = (point.y + 0.5) / frame.output_size.height;
  for (std::uint32_t turn = 0; turn < frame.rotation; ++turn) u = 1 - std::exchange(v, u);
  return {static_cast<std::uint32_t>(u * size.width), static_cast<std::uint32_t>(v * size.height)};
}

// This undoes `pixel_under`.
Point pixel_over(Point point, Size size, const Frame& frame) {
  double u = (point.x + 0.5) / size.width;
  double v = (point.y + 0.5) / size.height;
  for (std::uint32_t turn = 0; turn < frame.rotation; ++turn) v = 1 - std::exchange(u, v);
  return {static_cast<std::uint32_t>(u * frame.output_size.width),
          static_cast<std::uint32_t>(v * frame.output_size.height)};
}

json::Sample probe_input(const Image& picture, const Frame& frame, Point point) {
  const Rect part = frame.input_crop.value_or(Rect{0, 0, picture.size});
  json::Sample sample{pixel_under(point, frame, part.size), {}};
  sample.place.x += static_cast<std::uint32_t>(part.x);
  sample.place.y += static_cast<std::uint32_t>(part.y);
  const std::size_t first = (std::size_t{sample.place.y} * picture.size.width + sample.place.x) * 4;
  for (const std::uint8_t byte : std::span(picture.pixels).subspan(first, 4))
    sample.channels.push_back(static_cast<float>(byte) / 255);
  return sample;
}

// Files that this pass does not get are removed, since they would be from an earlier run.
Result<> save_pass(Renderer& renderer, std::uint32_t index, const PassReport& pass,
                   const FloatImage& values, const InspectionOptions& options) {
  const std::string stem = fmt::format("{}/pass{}", options.folder, index);
  for (const char* ending : {".png", ".pfm", ".alpha.pfm"}) {
    RETURN_IF_FAILED(options.kept.check(stem + ending));
    os::remove_file(stem + ending);
  }
  const bool has_alpha =
      std::ranges::any_of(values.pixels, [](const auto& each) { return each[3] != 1; });
  const bool has_colors = presets::info_of(pass.format).sample_type == SampleType::Float;
  if (has_colors) {
    ASSIGN_OR_RETURN(headless::Pixels pixels,
                     renderer.read_pass(index, pass.size, Format::R8G8B8A8_UNORM, false));
    ASSIGN_OR_RETURN(const std::string png,
                     encode_png({pass.size, std::move(pixels.bytes)}, has_alpha));
    RETURN_IF_FAILED(write_output(stem + ".png", png));
  }
  if (has_colors && !holds_floats(pass.format) && !pass.first_fault) return {};
  RETURN_IF_FAILED(write_output(stem + ".pfm", encode_float_colors(values)));
  return has_alpha ? write_output(stem + ".alpha.pfm", encode_float_alpha(values)) : Result<>();
}

json::Fault fault_in(const PassReport& pass, std::uint32_t index, const Frame& frame) {
  return {index, frame.frame_count, pass.nan > 0,
          pixel_over(pass.first_fault.value_or(Point{}), pass.size, frame)};
}

// Feedback can keep a NaN that was made long ago, or by a later pass, so the frames are drawn again
// until one shows.
Result<json::Fault> trace_fault(Renderer& renderer, const std::vector<PassReport>& passes,
                                std::uint32_t first_faulty) {
  const json::Fault last = fault_in(passes[first_faulty], first_faulty, renderer.frame());
  const runtime::PassGraph graph(renderer.chain().compiled().passes);
  const auto is_float_feedback = [&](const runtime::Edge& edge) {
    return edge.source.kind == TextureSource::Kind::PassFeedback &&
           edge.source.index < passes.size() && holds_floats(passes[edge.source.index].format);
  };
  if (std::ranges::none_of(graph.inputs_of(first_faulty), is_float_feedback)) return last;
  for (renderer.restart(); renderer.frame().frame_count < last.frame;) {
    RETURN_IF_FAILED(renderer.draw());
    for (std::uint32_t index = 0; index < passes.size(); ++index) {
      if (index != first_faulty && !holds_floats(passes[index].format)) continue;
      PassReport pass{{}, passes[index].size, passes[index].format};
      ASSIGN_OR_RETURN(const FloatImage values, read_values(renderer, index, pass));
      add_statistics(values, pass);
      if (pass.first_fault) return fault_in(pass, index, renderer.frame());
    }
  }
  return last;
}

Result<std::vector<PassReport>> describe_passes(Renderer& renderer) {
  const Preset& preset = renderer.chain().compiled().preset;
  const auto frame = runtime::FrameSizes::of(renderer.frame(), renderer.chain().active_passes());
  ASSIGN_OR_RETURN(const std::vector<Size> sizes, runtime::pass_sizes(preset, frame, {}));
  std::vector<PassReport> passes;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    passes.push_back({path::relative(path::folder(preset.path), preset.passes[i].path), sizes[i],
                      presets::info_of(loader::requested_format(preset, i)).value});
  }
  return passes;
}

}  // namespace

Result<> check_for_nans(Renderer& renderer) {
  ASSIGN_OR_RETURN(const std::vector<PassReport> passes, describe_passes(renderer));
  for (std::uint32_t index = 0; index < passes.size(); ++index) {
    PassReport pass = passes[index];
    ASSIGN_OR_RETURN(FloatImage values, read_values(renderer, index, pass));
    // An infinity is no fault here, so the pixel that is named must not be one.
    for (FloatImage::Pixel& pixel : values.pixels)
      std::ranges::replace_if(pixel, [](float value) { return std::isinf(value); }, 0.0F);
    add_statistics(values, pass);
    if (pass.nan == 0) continue;
    const json::Fault fault = fault_in(pass, index, renderer.frame());
    Diagnostic cause =
        error(Code::NanPixel,
              "the pass makes a NaN in {} of frame {}; --frames {} --probe {},{} shows one",
              count_of(pass.nan, "pixel"), fault.frame, fault.frame, fault.output_pixel.x,
              fault.output_pixel.y);
    cause.pass = static_cast<int>(index);
    return in_file(renderer.chain().compiled().preset.passes[index].path, cause);
  }
  return {};
}

Result<double> time_frame(Renderer& renderer) {
  std::vector<double> times;
  RETURN_IF_FAILED(
      repeat_frame(renderer, [&](double milliseconds) { times.push_back(milliseconds); }));
  return median(times);
}

Result<> inspect_passes(Renderer& renderer, const Image& picture, const InspectionOptions& options,
                        json::RenderReport& report) {
  const Frame frame = renderer.frame();
  ASSIGN_OR_RETURN(report.passes, describe_passes(renderer));
  RETURN_IF_FAILED(time_passes(renderer, report));
  if (options.probe) report.input_probe = probe_input(picture, frame, *options.probe);

  std::optional<std::uint32_t> first_faulty;
  for (std::uint32_t index = 0; index < report.passes.size(); ++index) {
    PassReport& pass = report.passes[index];
    ASSIGN_OR_RETURN(const FloatImage values, read_values(renderer, index, pass));
    add_statistics(values, pass);
    if (pass.first_fault && !first_faulty) first_faulty = index;
    if (options.probe) {
      const Point place = pixel_under(*options.probe, frame, pass.size);
      const std::span pixel = values.pixels[std::size_t{place.y} * pass.size.width + place.x];
      const auto channels = pixel.first(channels_of(pass.format));
      pass.probe = {place, {channels.begin(), channels.end()}};
    }
    if (!options.folder.empty())
      RETURN_IF_FAILED(save_pass(renderer, index, pass, values, options));
  }
  if (!first_faulty) return {};
  ASSIGN_OR_RETURN(report.first_fault, trace_fault(renderer, report.passes, *first_faulty));
  return {};
}

}  // namespace halation::cli
