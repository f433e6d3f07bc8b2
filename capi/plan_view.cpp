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

PlanView::Code::Code(const CompiledPass<AnyTarget>& pass, std::uint64_t number)
    : program(pass.program),
      vertex(pass.program->vertex, pass.inputs),
      fragment(pass.program->fragment, pass.inputs),
      view{vertex.get(), fragment.get()},
      id(number) {}

const PlanView::Code& PlanView::code_of(const FramePlan& plan, std::uint32_t program) {
  const CompiledPass<AnyTarget>& pass = plan.programs[program];
  const std::pair<std::uint32_t, const void*> key{program, pass.program.get()};
  const auto found = codes_.find(key);
  if (found != codes_.end() && !found->second.program.expired()) return found->second;
  std::erase_if(codes_, [](const auto& entry) { return entry.second.program.expired(); });
  return codes_.try_emplace(key, pass, ++newest_code_).first->second;
}

const halation_plan* PlanView::describe(const FramePlan& plan) {
  images_.clear();
  for (const PlannedImage& image : plan.images) {
    const bool is_texture = image.role == PlannedImage::Role::Texture;
    images_.push_back({number(image.role), image.size.width, image.size.height,
                       number(image.format), image.levels,
                       is_texture ? plan.textures[image.texture]->pixels.data() : nullptr});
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
                      inputs_.data() + step.first_input, step.input_count, nullptr, 0, step.level,
                      0, step.clears_opaque, step.masks_alpha});
    if (step.kind != Step::Kind::Draw) continue;
    const Code& code = code_of(plan, step.program);
    steps_.back().code = &code.view;
    steps_.back().code_id = code.id;
  }
  point_to(images_, image_pointers_);
  point_to(steps_, step_pointers_);
  view_ = {image_pointers_.data(),    images_.size(),
           step_pointers_.data(),     steps_.size(),
           plan.uniform_bytes.data(), plan.uniform_bytes.size(),
           plan.drops_images};
  return &view_;
}

}  // namespace halation::capi
