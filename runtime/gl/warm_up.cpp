#include "runtime/gl/warm_up.hpp"

#include <algorithm>
#include <bit>

namespace halation::runtime::gl {
namespace {

// Returns a tiny image with all of an image's properties that a driver compiles into a program.
// For Mesa's llvmpipe, those include whether each side is a power of two.
PlannedImage stand_in_for(const PlannedImage& image) {
  const auto side = [](std::uint32_t real) { return std::has_single_bit(real) ? 2U : 3U; };
  return {PlannedImage::Role::Target,
          {side(image.size.width), side(image.size.height)},
          image.format == Format::Unspecified ? Format::R8G8B8A8_UNORM : image.format,
          std::min(image.levels, 2U)};
}

}  // namespace

bool WarmUp::run(const Api& api, Painter& painter, Program& program, Draw draw, bool draws) {
  const auto inputs = draw.inputs();
  std::vector<PlannedImage> stand_ins;
  for (const TextureInput& input : inputs)
    stand_ins.push_back(stand_in_for(draw.plan.images[input.image]));
  stand_ins.push_back(stand_in_for(draw.plan.images[draw.step.image]));
  if (std::ranges::count(program.warm_images, stand_ins) > 0) return false;
  program.warm_images.push_back(stand_ins);
  if (!draws) return true;

  std::vector<GpuImage> images;
  for (const PlannedImage& stand_in : stand_ins) {
    Result<GpuImage> image = make_stand_in(painter, stand_in);
    // The device may be unable to draw to the format of the host's input.
    if (!image) return true;
    painter.clear(image->framebuffer, stand_in.format);
    painter.make_mipmaps(*image);
    images.push_back(*std::move(image));
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) painter.bind_input(inputs[i], images[i].texture);
  Step tiny = draw.step;
  tiny.viewport = {0, 0, {1, 1}};
  painter.begin(draw.plan);
  painter.draw(tiny, program.name());
  api.Flush();
  return true;
}

// A check waits for the driver, which in a browser holds up the page. So each format gets only one.
Result<GpuImage> WarmUp::make_stand_in(const Painter& painter, const PlannedImage& stand_in) {
  if (drawable_formats_.contains(stand_in.format)) return painter.make_unchecked_image(stand_in);
  Result<GpuImage> image = painter.make_image(stand_in);
  if (image) drawable_formats_.insert(stand_in.format);
  return image;
}

}  // namespace halation::runtime::gl
