// What a Chain and a Player draw with: a planner, a baker, and a backend unless the host has its
// own.
#pragma once

#include <unordered_map>

#include "runtime/baking/baker.hpp"

namespace halation::runtime {

using HostDevice = std::variant<DeviceTraits, VulkanDevice, GlDevice, D3D11Device, D3D12Device>;

/// Fails if no chain could be created for the device.
Result<> check_device(const Context& context, const HostDevice& device);

/// Chain's rules for threads apply.
class ChainState {
 public:
  static Result<std::unique_ptr<ChainState>> create(const Context& context,
                                                    Chain::Compiled compiled,
                                                    const HostDevice& device,
                                                    const ChainOptions& options);
  ChainState(const Context& context, Chain::Compiled compiled, DeviceTraits device,
             ChainOptions options, std::unique_ptr<Backend> made);

  Result<> prepare(Wait wait);
  /// Returns whether the frame had anything to draw.
  Result<bool> draw(const Frame& frame, const HostTargets& targets);
  Result<FramePlan*> plan(const Frame& frame);
  Result<std::size_t> find_parameter(std::string_view name) const;

  Planner planner;
  ChainDescription description;
  std::unique_ptr<Backend> backend;  ///< It is null if the host carries out the plans.
  Settings settings;                 ///< Each frame copies the three atomic members into this.
  Baker baker;
  std::vector<std::atomic<float>> values;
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

  Context context_;
  bool has_sought_box_filter_ = false;
  std::unordered_map<std::string_view, std::size_t> parameter_indices_;
};

/// Destroys a chain without a call to its device.
void abandon(std::unique_ptr<ChainState> chain);

}  // namespace halation::runtime
