// The half of a Player that lives on a device: the chain that draws, and the one that is being
// built.
#pragma once

#include "runtime/chain_state.hpp"
#include "runtime/player/plain_picture.hpp"
#include "runtime/player/screenshots.hpp"
#include "runtime/player/selection.hpp"

namespace halation::runtime {

class Screen {
 public:
  Screen(const Context& context, Selection& selection, Screenshots& screenshots,
         std::shared_ptr<Device> device, const ChainOptions& options);

  /// Moves on the loads, and the baking that would go on between frames.
  void prepare(Wait wait);
  /// Draws a frame and returns null, or without `targets`, returns its plan.
  Result<const FramePlan*> draw(const Frame& frame, const HostTargets* targets);
  /// Lets go of a device that was lost. The screen can then only be destroyed.
  void abandon() { device_->abandon(); }
  Device& device() const { return *device_; }

 private:
  struct Slot {
    Loaded loaded{};
    std::unique_ptr<ChainState> chain{};
    bool has_drawn = false;
    Task<Chain::Compiled> bordered{};  // It compiles the border, for a device that lacks one.
  };

  void update(Wait wait);
  Result<Chain::Compiled> suited_to_device(const Loaded& wanted, Wait wait);
  Result<> prepare_next(const Loaded& wanted, Wait wait);
  void retire(Slot& slot);
  Result<const FramePlan*> draw_with(Slot& slot, const Frame& frame, const HostTargets* targets);
  Result<const FramePlan*> draw_plain(const Frame& frame, const HostTargets* targets);

  Context context_;
  Selection& selection_;
  Screenshots& screenshots_;
  std::shared_ptr<Device> device_;
  ChainOptions options_;
  PlainPicture plain_picture_;
  Slot plain_;
  Slot previous_;  // It is kept until the current one has drawn a frame.
  Slot current_;
  Slot next_;
  std::optional<Frame> latest_frame_;
  const ChainState* last_planned_ = nullptr;
};

}  // namespace halation::runtime
