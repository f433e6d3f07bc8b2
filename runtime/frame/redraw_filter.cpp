#include "runtime/frame/redraw_filter.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace halation::runtime {
namespace {

std::span<const TextureInput> inputs_of(const FramePlan& plan, const Step& step) {
  return std::span(plan.inputs).subspan(step.first_input, step.input_count);
}

bool makes_mipmaps(const Step& step) { return step.kind == Step::Kind::Mipmap || step.level > 0; }

}  // namespace

void RedrawFilter::apply(FramePlan& plan, const FrameImages& images, bool repeats_input) {
  if (std::exchange(is_reset_, false)) start_afresh(plan);
  if (!repeats_input) images_[FramePlan::kInput].held = ++newest_;
  for (std::size_t i = 0; i < images_.size(); ++i) {
    images_[i] = {
        .held = images_[i].held, .planned = images_[i].held, .is_wanted = images.is_persistent(i)};
  }
  number_pictures(plan);
  find_needed_steps(plan);

  std::size_t kept = 0;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (!steps_[i].is_needed) continue;
    images_[plan.steps[i].image].held = steps_[i].picture;
    plan.steps[kept++] = plan.steps[i];
  }
  plan.steps.resize(kept);
  last_uniforms_ = plan.uniform_bytes;
}

void RedrawFilter::start_afresh(const FramePlan& plan) {
  last_draws_.assign(plan.steps.size(), {});
  last_uniforms_ = plan.uniform_bytes;
  images_.resize(plan.images.size());
  for (ImageState& image : images_) image.held = ++newest_;
}

RedrawFilter::Picture RedrawFilter::picture_drawn_by(const FramePlan& plan, const Step& step) {
  if (makes_mipmaps(step)) return images_[step.image].planned;
  if (step.kind == Step::Kind::CopyLayer) return images_[FramePlan::kInput].held;
  if (step.kind == Step::Kind::Clear || step.image == FramePlan::kOutput) return ++newest_;
  const auto is_unchanged = [&](UniformRange range) {
    return std::ranges::equal(std::span(plan.uniform_bytes).subspan(range.offset, range.size),
                              std::span(last_uniforms_).subspan(range.offset, range.size));
  };
  LastDraw& last = last_draws_[draws_++];
  bool is_same =
      last.picture != 0 && is_unchanged(step.uniforms) && is_unchanged(step.push_constants);
  last.inputs.resize(step.input_count);
  auto before = last.inputs.begin();
  for (const TextureInput& input : inputs_of(plan, step)) {
    const Picture now = images_[input.image].planned;
    is_same &= std::exchange(*before++, now) == now;
  }
  if (!is_same) last.picture = ++newest_;
  return last.picture;
}

void RedrawFilter::number_pictures(const FramePlan& plan) {
  steps_.clear();
  draws_ = 0;
  for (const Step& step : plan.steps) {
    ImageState& image = images_[step.image];
    image.planned = picture_drawn_by(plan, step);
    steps_.push_back({image.planned, !image.is_written && image.held == image.planned});
    image.is_written = true;
  }
}

void RedrawFilter::find_needed_steps(const FramePlan& plan) {
  for (std::size_t i = steps_.size(); i-- > 0;) {
    const Step& step = plan.steps[i];
    if (makes_mipmaps(step)) {
      steps_[i].is_needed = plan.images[step.image].role == PlannedImage::Role::Texture;
      continue;
    }
    const bool is_wanted = std::exchange(images_[step.image].is_wanted, false) ||
                           step.kind == Step::Kind::Clear || step.image == FramePlan::kOutput;
    if (!is_wanted || steps_[i].is_in_place) continue;
    steps_[i].is_needed = true;
    // Mipmaps are made straight after their draw.
    for (std::size_t next = i + 1; next < steps_.size() && makes_mipmaps(plan.steps[next]); ++next)
      steps_[next].is_needed = true;
    for (const TextureInput& input : inputs_of(plan, step)) images_[input.image].is_wanted = true;
  }
}

}  // namespace halation::runtime
