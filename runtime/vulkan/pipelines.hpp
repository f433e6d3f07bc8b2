// Each program's layouts and pipelines, and the render passes that they are built for.
#pragma once

#include <map>
#include <mutex>

#include "core/digest.hpp"
#include "runtime/backend.hpp"
#include "runtime/vulkan/device.hpp"

namespace halation::vulkan {

struct ProgramLayout {
  Owned<VkDescriptorSetLayout> set;
  Owned<VkPipelineLayout> pipeline;
};

enum class Attachment {
  Target,         ///< Our own image, which is left readable.
  Output,         ///< The host's, which is an attachment before and after.
  ClearedOutput,  ///< The host's, which may come in any layout.
};

inline constexpr VkShaderStageFlags kBothStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// For one caller at a time. The mutex is for the workers of `build_expected`.
class Pipelines {
 public:
  Pipelines(const Device& device, ContextState& context) : device_(device), context_(context) {}

  /// Makes the layouts, and opens the driver's cache with what ours holds for these programs.
  Result<> start(const Planner& planner);
  /// Builds, on all workers, the pipelines that frames will need, and stores the driver's cache.
  Result<> build_expected(VkFormat output_format, const std::atomic<bool>& cancelled);

  const ProgramLayout& layout(std::uint32_t program) const {
    return layouts_[first_user_[program]];
  }
  /// Builds it, and stores the driver's cache again, if it was not expected.
  Result<VkPipeline> pipeline(std::uint32_t program, VkFormat format);
  Result<VkRenderPass> render_pass(VkFormat format, Attachment attachment);

 private:
  Result<ProgramLayout> make_layout(const BindingMap& bindings) const;
  Result<> build(std::uint32_t program, VkFormat format);
  Result<Owned<VkPipeline>> make_pipeline(std::uint32_t program, VkFormat format);
  Result<Owned<VkRenderPass>> make_render_pass(VkFormat format, Attachment kind) const;
  Result<Owned<VkPipelineCache>> make_driver_cache(std::string_view stored) const;
  void store_driver_cache();

  const Device& device_;
  ContextState& context_;
  const Planner* planner_ = nullptr;
  std::vector<std::uint32_t> first_user_;  // Passes of one shader share its objects.
  std::vector<ProgramLayout> layouts_;
  Digest cache_key_;
  std::size_t stored_bytes_ = 0;
  Owned<VkPipelineCache> driver_cache_;
  std::mutex mutex_;
  std::map<std::pair<VkFormat, Attachment>, Owned<VkRenderPass>> render_passes_;
  std::map<std::pair<std::uint32_t, VkFormat>, Owned<VkPipeline>> pipelines_;
};

}  // namespace halation::vulkan
