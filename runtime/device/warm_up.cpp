#include "runtime/device/warm_up.hpp"

#include <algorithm>
#include <bit>

#include "core/alignment.hpp"

namespace halation::runtime {
namespace {

// No timer has this number.
constexpr std::uint32_t kUntimedProgram = UINT32_MAX;

class WarmUps {
 public:
  WarmUps(FramePlan& plan, std::uint32_t uniform_alignment)
      : plan_(plan), uniform_alignment_(uniform_alignment) {}

  void add(Draw draw) {
    Step step = draw.step;
    step.program = kUntimedProgram;
    step.first_input = static_cast<std::uint32_t>(plan_.inputs.size());
    for (TextureInput input : draw.inputs()) {
      if (input.image != FramePlan::kInput) input.image = add_stand_in(draw.plan, input.image);
      plan_.inputs.push_back(input);
    }
    copy_uniforms(draw.plan, step.uniforms);
    copy_uniforms(draw.plan, step.push_constants);
    if (step.image == FramePlan::kOutput) {
      step.scissor = pixel_that_the_frame_covers();
    } else {
      step.image = add_stand_in(draw.plan, step.image);
      step.scissor = {0, 0, plan_.images[step.image].size};
    }
    step.viewport = {step.scissor.x, step.scissor.y, {1, 1}};
    steps_.push_back(step);
  }

  void put_first() { plan_.steps.insert(plan_.steps.begin(), steps_.begin(), steps_.end()); }

 private:
  std::uint32_t add_stand_in(const FramePlan& from, std::uint32_t image) {
    const auto number = static_cast<std::uint32_t>(plan_.images.size());
    plan_.images.push_back(stand_in_for(from.images[image]));
    steps_.push_back({Step::Kind::Clear, number});
    return number;
  }

  void copy_uniforms(const FramePlan& from, UniformRange& range) {
    if (range.size == 0) return;
    std::vector<std::uint8_t>& bytes = plan_.uniform_bytes;
    const auto first = from.uniform_bytes.begin() + range.offset;
    range.offset =
        static_cast<std::uint32_t>(round_up(bytes.size(), std::max(uniform_alignment_, 1U)));
    bytes.resize(range.offset);
    bytes.insert(bytes.end(), first, first + range.size);
  }

  // The output's format is part of a pipeline, and only the host has an image of that format.
  Rect pixel_that_the_frame_covers() const {
    const Rect covered = std::ranges::find(plan_.steps, FramePlan::kOutput, &Step::image)->scissor;
    return {covered.x, covered.y, {1, 1}};
  }

  FramePlan& plan_;
  std::uint32_t uniform_alignment_;
  std::vector<Step> steps_;
};

}  // namespace

// For Mesa's llvmpipe, the properties include whether each side is a power of two.
PlannedImage stand_in_for(const PlannedImage& image) {
  const auto side = [](std::uint32_t real) { return std::has_single_bit(real) ? 2U : 3U; };
  return {PlannedImage::Role::Target,
          {side(image.size.width), side(image.size.height)},
          image.format == Format::Unspecified ? Format::R8G8B8A8_UNORM : image.format,
          std::min(image.levels, 2U)};
}

FramePlan with_warm_ups(FramePlan frame, std::span<const Draw> draws,
                        std::uint32_t uniform_alignment) {
  WarmUps warm_ups(frame, uniform_alignment);
  for (const Draw draw : draws) warm_ups.add(draw);
  warm_ups.put_first();
  return frame;
}

}  // namespace halation::runtime
