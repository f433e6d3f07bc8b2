#include "cli/diff/pixels.hpp"

#include <limits>

namespace halation::cli {
namespace {

// The picture moves, so that a change in how history or feedback is used shows too.
Result<std::vector<Image>> draw_frames(const PixelComparison& options, const Context& context,
                                       const Preset& preset) {
  ASSIGN_OR_RETURN(const auto renderer, options.device.open(context, preset, false, true));
  std::vector<Image> pictures;
  for (std::uint32_t count = 0; count < options.frames; ++count) {
    RETURN_IF_FAILED(renderer->show(headless::scrolled(options.picture, count), options.frame));
    RETURN_IF_FAILED(renderer->draw());
    ASSIGN_OR_RETURN(pictures.emplace_back(), renderer->gpu().read_output());
  }
  return pictures;
}

}  // namespace

void PixelComparison::declare(Arguments& arguments) {
  arguments.add("--input", "PICTURE", input_path,
                "Also draw this picture with what differs, and compare the pixels");
  arguments.add("--size", "WxH", frame_options.size,
                "The viewport (default: four times the input)");
  arguments.add("--frames", "N", frames,
                "The frames to compare, in which the picture moves (default: 4)", 1, 100);
  declare_backend(arguments, device.backend);
  for (const char* name : {"--size", "--frames", "--backend"}) arguments.needs(name, "--input");
}

Result<> PixelComparison::prepare() {
  if (!is_wanted()) return {};
  RETURN_IF_FAILED(check_backend(device.backend));
  ASSIGN_OR_RETURN(picture, read_picture(input_path));
  ASSIGN_OR_RETURN(frame, frame_options.frame_for(picture.size));
  return {};
}

Result<Difference> PixelComparison::run(const Context& context, const Preset& first,
                                        const Preset& second) const {
  ASSIGN_OR_RETURN(const std::vector<Image> before, draw_frames(*this, context, first));
  ASSIGN_OR_RETURN(const std::vector<Image> after, draw_frames(*this, context, second));
  Difference worst{std::numeric_limits<double>::infinity()};
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (const Difference each = difference_of(before[i], after[i]); each.psnr < worst.psnr)
      worst = each;
  }
  return worst;
}

std::string describe_pixels(const Difference& difference) {
  return difference.pixels == 0 ? "the pixels are the same"
                                : "the pixels differ: " + describe(difference);
}

}  // namespace halation::cli
