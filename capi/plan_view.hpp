#pragma once

#include "capi/boundary.hpp"
#include "halation/chain.hpp"

namespace halation::capi {

/// Presents a FramePlan as C structs. Its memory is reused from frame to frame.
class PlanView {
 public:
  const halation_plan* describe(const FramePlan& plan, const CompiledPreset<AnyTarget>& compiled);

 private:
  std::vector<halation_planned_image> images_;
  std::vector<const halation_planned_image*> image_pointers_;
  std::vector<halation_texture_input> inputs_;
  std::vector<halation_step> steps_;
  std::vector<const halation_step*> step_pointers_;
  halation_plan view_{};
};

}  // namespace halation::capi
