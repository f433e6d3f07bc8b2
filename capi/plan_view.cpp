#include "capi/plan_view.hpp"

namespace halation::capi {
namespace {

halation_rect view_of(Rect rect) { return {rect.x, rect.y, rect.size.width, rect.size.height}; }
halation_uniform_range view_of(UniformRange range) {
  return {range.offset, range.size, range.slot};
}

template <class T>
void point_to(const std::vector<T>& values, std::vector<const T*>& pointers) {
  pointers.clear();
  for (const T& value : values) pointers.push_back(&value);
}

}  // namespace

const halation_plan* PlanView::describe(const FramePlan& plan,
                                        const CompiledPreset<AnyTarget>& compiled) {
  images_.clear();
  for (const PlannedImage& image : plan.images) {
    const bool is_texture = image.role == PlannedImage::Role::Texture;
    images_.push_back({number(image.role), image.size.width, image.size.height,
                       number(image.format), image.levels,
                       is_texture ? compiled.images[image.texture]->pixels.data() : nullptr});
  }
  inputs_.clear();
  for (const TextureInput& input : plan.inputs) {
    inputs_.push_back({input.image, input.slot, input.sampler_slot,
                       number(input.sampler.linear ? Filter::Linear : Filter::Nearest),
                       number(input.sampler.mip), number(input.sampler.wrap)});
  }
  steps_.clear();
  for (const Step& step : plan.steps) {
    steps_.push_back({number(step.kind), step.image, step.program, view_of(step.viewport),
                      view_of(step.scissor), view_of(step.uniforms), view_of(step.push_constants),
                      &kQuadVertices[step.quad == Quad::Unit ? 0 : 16],
                      inputs_.data() + step.first_input, step.input_count});
  }
  point_to(images_, image_pointers_);
  point_to(steps_, step_pointers_);
  view_ = {image_pointers_.data(),    images_.size(),
           step_pointers_.data(),     steps_.size(),
           plan.uniform_bytes.data(), plan.uniform_bytes.size()};
  return &view_;
}

}  // namespace halation::capi
