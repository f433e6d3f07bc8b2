#include "runtime/gl/warm_up.hpp"

#include <algorithm>

#include "runtime/device/warm_up.hpp"

namespace halation::runtime::gl {

bool WarmUp::run(const Api& api, Painter& painter, Program& program, Draw draw) {
  const auto inputs = draw.inputs();
  std::vector<PlannedImage> stand_ins;
  for (const TextureInput& input : inputs)
    stand_ins.push_back(stand_in_for(draw.plan.images[input.image]));
  stand_ins.push_back(stand_in_for(draw.plan.images[draw.step.image]));
  if (std::ranges::count(program.warm_images, stand_ins) > 0) return false;
  program.warm_images.push_back(stand_ins);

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
