#include "capi/plan_view.hpp"

#include "capi/drawing_structs.hpp"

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

const PlanView::Code& PlanView::Codes::find(const FramePlan& plan, std::uint32_t program) {
  const CompiledPass<AnyTarget>& pass = plan.programs[program];
  const std::pair<std::uint32_t, const void*> key{program, pass.program.get()};
  const std::lock_guard lock(mutex);
  const auto found = known.find(key);
  if (found != known.end() && !found->second.program.expired()) return found->second;
  std::erase_if(known, [&](const auto& entry) {
    const bool is_gone = entry.second.program.expired();
    if (is_gone && forget) forget(entry.second.id);
    return is_gone;
  });
  return known.try_emplace(key, pass, ++newest_id).first->second;
}

Result<DeviceTraits> PlanView::adopt_device(const halation_device_traits* device) {
  ASSIGN_OR_RETURN(DeviceTraits traits, read_device(device));
  ASSIGN_OR_RETURN(const auto c, read_struct(device));
  if (c.prepare != nullptr) {
    traits.prepare = [prepare = c.prepare, user = c.user,
                      codes = codes_](const FramePlan& rehearsal) -> Result<> {
      PlanView view;
      view.codes_ = codes;
      if (prepare(user, view.describe(rehearsal))) return {};
      return error(halation::Code::DriverRefused, "the host cannot build the preset's pipelines");
    };
  }
  const std::lock_guard lock(codes_->mutex);
  codes_->forget = nullptr;
  if (c.forget != nullptr) codes_->forget = std::bind_front(c.forget, c.user);
  return traits;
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
    const Code& code = codes_->find(plan, step.program);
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
