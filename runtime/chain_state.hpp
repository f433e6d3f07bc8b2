// What a Chain and a Player draw with: a planner, a baker, and images on a device.
#pragma once

#include "runtime/baking/baker.hpp"
#include "runtime/parameter_store.hpp"

namespace halation::runtime {

/// Chain's rules for threads apply.
class ChainState {
 public:
  /// Without `shared_values`, the chain has a store of its own. `textures` is needed if any of
  /// the preset's images has no pixels. Such images, and outlines, are only for a chain that bakes.
  static Result<std::unique_ptr<ChainState>> create(
      const Context& context, Chain::Compiled compiled, std::shared_ptr<Device> device,
      const ChainOptions& options, std::shared_ptr<ParameterStore> shared_values = nullptr,
      std::shared_ptr<loader::TextureStore> textures = nullptr);
  ChainState(Context given_context, const Chain::Compiled& compiled,
             std::shared_ptr<Device> given_device, const ChainOptions& options,
             std::shared_ptr<loader::TextureStore> textures);

  static ChainState& of(const Chain& chain) { return *chain.state_; }

  Result<> prepare(Wait wait);
  /// Returns whether the frame had anything to draw.
  Result<bool> draw(const Frame& frame, const HostTargets& targets);
  Result<FramePlan*> plan(const Frame& frame);

  Context context;
  std::shared_ptr<Device> device;
  std::shared_ptr<ImageTable> images;  ///< It is null if the host carries out the plans.
  Planner planner;
  Settings settings;  ///< Each frame copies the last three members into this.
  Baker baker;
  std::shared_ptr<ParameterStore> values;
  std::atomic<std::uint32_t> active_passes;
  std::atomic<bool> is_menu_open = false;

 private:
  struct PlannedFrame {
    FramePlan* plan;
    const Bake* bake;
  };

  void read_settings();
  Result<> load_converter();
  Result<PlannedFrame> plan_with_bake(const Frame& frame);

  bool has_sought_box_filter_ = false;
};

/// Returns what a chain's preset must have as its `border_emulation`. ChainState::create compiles
/// the preset again if it has anything else.
std::optional<BorderEmulation> border_emulation_for(const DeviceTraits& device,
                                                    const ChainOptions& options);

}  // namespace halation::runtime
