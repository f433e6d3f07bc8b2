#pragma once

#include <map>
#include <mutex>

#include "capi/handles.hpp"

namespace halation::capi {

/// Presents a FramePlan as C structs. Its memory is reused from frame to frame.
class PlanView {
 public:
  const halation_plan* describe(const FramePlan& plan);
  /// Reads a custom host's traits. Its callbacks get the same ids for code as `describe` gives.
  Result<DeviceTraits> adopt_device(const halation_device_traits* device);

 private:
  struct Code {
    Code(const CompiledPass<AnyTarget>& pass, std::uint64_t number);

    std::weak_ptr<const CompiledProgram<AnyTarget>> program;
    StageView vertex;
    StageView fragment;
    halation_program view;
    std::uint64_t id;
  };

  // The views of frames and of rehearsals share this, on any thread.
  struct Codes {
    const Code& find(const FramePlan& plan, std::uint32_t program);

    std::mutex mutex;
    // A key holds a program's number and the address of its code.
    std::map<std::pair<std::uint32_t, const void*>, Code> known;
    std::uint64_t newest_id = 0;
    std::function<void(std::uint64_t)> forget;
  };

  std::shared_ptr<Codes> codes_ = std::make_shared<Codes>();
  std::vector<halation_planned_image> images_;
  std::vector<const halation_planned_image*> image_pointers_;
  std::vector<halation_texture_input> inputs_;
  std::vector<halation_step> steps_;
  std::vector<const halation_step*> step_pointers_;
  halation_plan view_{};
};

}  // namespace halation::capi
