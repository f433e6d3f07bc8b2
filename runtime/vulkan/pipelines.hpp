// Makes pipelines, their layouts, and the render passes that they are built for.
#pragma once

#include <map>
#include <mutex>

#include "runtime/device/backend.hpp"
#include "runtime/vulkan/device.hpp"

namespace halation::runtime::vulkan {

/// It has a layout of its own, since some drivers read even those descriptors of a layout that the
/// code does not use.
struct Pipeline {
  Owned<VkDescriptorSetLayout> set_layout;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> handle;
  /// Each of its draws in a frame has a pool, with a set for each frame in flight.
  std::vector<Owned<VkDescriptorPool>> pools;
  std::vector<VkDescriptorSet> sets;
  std::size_t draws = 0;  ///< Counts its draws in the frame that is being recorded.
};

enum class Attachment {
  Target,         ///< Our own image, which is left readable.
  Output,         ///< The host's image, in the colour attachment layout before and after.
  ClearedOutput,  ///< The host's image, which may come in any layout.
};

inline constexpr VkShaderStageFlags kBothStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// Thread-safe.
class Pipelines {
 public:
  explicit Pipelines(const Device& device) : device_(device) {}

  Result<VkRenderPass> render_pass(VkFormat format, Attachment attachment);
  Result<Pipeline> make_pipeline(const PipelineRequest& request);
  /// Gives a pipeline the descriptor sets for one more draw.
  Result<> add_sets(Pipeline& pipeline, std::uint32_t frames_in_flight) const;

 private:
  Result<Owned<VkRenderPass>> make_render_pass(VkFormat format, Attachment kind) const;
  Result<Pipeline> make_layouts(const BindingMap& bindings) const;
  Result<Owned<VkPipeline>> compile(const PipelineRequest& request, VkPipelineLayout layout,
                                    VkPipelineCache cache);

  const Device& device_;
  std::mutex mutex_;
  std::map<std::pair<VkFormat, Attachment>, Owned<VkRenderPass>> render_passes_;
};

}  // namespace halation::runtime::vulkan
