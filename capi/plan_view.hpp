#pragma once

#include <map>

#include "capi/handles.hpp"

namespace halation::capi {

/// Presents a FramePlan as C structs. Its memory is reused from frame to frame.
class PlanView {
 public:
  const halation_plan* describe(const FramePlan& plan);

 private:
  struct Code {
    Code(const CompiledPass<AnyTarget>& pass, std::uint64_t number);

    std::weak_ptr<const CompiledProgram<AnyTarget>> program;
    StageView vertex;
    StageView fragment;
    halation_program view;
    std::uint64_t id;
  };

  const Code& code_of(const FramePlan& plan, std::uint32_t program);

  // A key holds a program's number and the address of its code.
  std::map<std::pair<std::uint32_t, const void*>, Code> codes_;
  std::uint64_t newest_code_ = 0;
  std::vector<halation_planned_image> images_;
  std::vector<const halation_planned_image*> image_pointers_;
  std::vector<halation_texture_input> inputs_;
  std::vector<halation_step> steps_;
  std::vector<const halation_step*> step_pointers_;
  halation_plan view_{};
};

}  // namespace halation::capi
