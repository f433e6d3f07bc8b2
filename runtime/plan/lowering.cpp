// The part of the planner that replaces the steps which a device lacks with draws of the copy
// program.
#include "runtime/plan/formats.hpp"
#include "runtime/plan/planner.hpp"

namespace halation::runtime {

void Planner::lower_steps(const Frame& frame) {
  unlowered_ = plan_.steps;
  plan_.steps.clear();
  for (std::uint32_t i = 0; device_.no_mipmap_generation && i < blank_image_; ++i) {
    const PlannedImage& image = plan_.images[i];
    if (!has_drawn_input_ || image.role != PlannedImage::Role::Texture ||
        has_mipmaps_[image.texture])
      continue;
    draw_levels(i, frame);
    has_mipmaps_[image.texture] = true;
  }
  for (const Step& step : unlowered_) {
    if (step.kind == Step::Kind::Mipmap && device_.no_mipmap_generation) {
      draw_levels(step.image, frame);
      continue;
    }
    // Only the output is ever drawn to in part.
    if (step.kind == Step::Kind::Draw && device_.no_scissored_clear &&
        step.scissor.size != plan_.images[step.image].size)
      draw_black(step.clears_opaque, frame);
    plan_.steps.push_back(step);
  }
}

void Planner::draw_levels(std::uint32_t image, const Frame& frame) {
  const Matrix upright = final_mvp({}, device_);
  for (std::uint32_t level = 1; level < plan_.images[image].levels; ++level) {
    plan_copy(slots_.back(), {.image = image, .sampler = {.linear = true}}, image, frame, &upright);
    Step& step = plan_.steps.back();
    step.level = level;
    step.viewport = step.scissor = {0, 0, size_of_level(plan_.images[image].size, level)};
  }
}

void Planner::draw_black(bool is_opaque, const Frame& frame) {
  const Matrix upright = final_mvp({}, device_);
  const std::uint32_t black = is_opaque ? opaque_image_ : blank_image_;
  if (clear_if_new(black, {PlannedImage::Role::Target, {1, 1}}))
    plan_.steps.back().clears_opaque = is_opaque;
  plan_copy(slots_.back(), {black}, FramePlan::kOutput, frame, &upright);
  plan_.steps.back().masks_alpha = false;
}

}  // namespace halation::runtime
