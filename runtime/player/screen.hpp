// The half of a Player that lives on a device: the chains that draw, are being built, or wait to be
// freed.
#pragma once

#include "runtime/player/plain_picture.hpp"
#include "runtime/player/selection.hpp"

namespace halation::runtime {

class Screen {
 public:
  Screen(const Context& context, Selection& selection, HostDevice device, AnyTarget target,
         const ChainOptions& options);

  /// Moves on the loads, and the baking that would go on between frames.
  void prepare(Wait wait);
  /// Draws a frame and returns null, or without `targets`, returns its plan.
  Result<const FramePlan*> draw(const Frame& frame, const HostTargets* targets);
  /// Destroys every chain without a call to the device.
  void abandon();

 private:
  struct Slot {
    Selection::Loaded loaded{};
    std::unique_ptr<ChainState> chain{};
    std::optional<std::uint64_t> last_frame{};  // The last frame that it drew.
  };

  void update(Wait wait);
  Result<> prepare_next(const Selection::Loaded& wanted, Wait wait);
  void retire(Slot& slot);
  void free_retired();
  Result<const FramePlan*> draw_with(Slot& slot, const Frame& frame, const HostTargets* targets);
  Result<const FramePlan*> draw_plain(const Frame& frame, const HostTargets* targets);

  Context context_;
  Selection& selection_;
  HostDevice device_;
  ChainOptions options_;
  PlainPicture plain_picture_;
  Slot plain_;
  Slot previous_;  // It is kept until the current one has drawn a frame.
  Slot current_;
  Slot next_;
  std::list<Slot> retired_;
  std::optional<Frame> latest_frame_;
  std::uint64_t frames_drawn_ = 0;
  const ChainState* last_planned_ = nullptr;
};

}  // namespace halation::runtime
