// Makes pipelines, their layouts, and the render passes that they are built for.
#pragma once

#include <compare>
#include <map>
#include <mutex>

#include "runtime/vulkan/device.hpp"

namespace halation::runtime::vulkan {

struct ProgramLayout {
  Owned<VkDescriptorSetLayout> set;
  Owned<VkPipelineLayout> pipeline;
};

enum class Attachment {
  Target,         ///< Our own image, which is left readable.
  Output,         ///< The host's image, in the colour attachment layout before and after.
  ClearedOutput,  ///< The host's image, which may come in any layout.
};

/// What a pipeline depends on, beside its program.
struct TargetState {
  VkFormat format;
  bool masks_alpha;

  auto operator<=>(const TargetState&) const = default;
};

inline constexpr VkShaderStageFlags kBothStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// Thread-safe.
class Pipelines {
 public:
  explicit Pipelines(const Device& device) : device_(device) {}

  Result<VkRenderPass> render_pass(VkFormat format, Attachment attachment);
  Result<ProgramLayout> make_layout(const BindingMap& bindings) const;
  Result<Owned<VkPipeline>> make_pipeline(const CompiledProgram<AnyTarget>& code,
                                          VkPipelineLayout layout, TargetState target,
                                          VkPipelineCache cache);

 private:
  Result<Owned<VkRenderPass>> make_render_pass(VkFormat format, Attachment kind) const;

  const Device& device_;
  std::mutex mutex_;
  std::map<std::pair<VkFormat, Attachment>, Owned<VkRenderPass>> render_passes_;
};

}  // namespace halation::runtime::vulkan
