// Each program's layouts and pipelines, and the render passes that they are built for.
#pragma once

#include <map>
#include <mutex>

#include "runtime/chain_description.hpp"
#include "runtime/shared/driver_cache.hpp"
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

inline constexpr VkShaderStageFlags kBothStages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

/// Only one thread may call this at a time. The mutex is for the workers of `build_expected`.
class Pipelines {
 public:
  Pipelines(const Device& device, const loader::Services& services);

  /// Creates the layouts, and a VkPipelineCache with the data that is cached for these programs.
  Result<> start(const ChainDescription& chain);
  /// Builds, on all workers, the pipelines that frames will need, and stores the driver's cache.
  Result<> build_expected(VkFormat output_format, const std::atomic<bool>& cancelled);

  const ProgramLayout& layout(std::uint32_t program) const {
    return layouts_[canonical_program(program)];
  }
  /// Returns a pipeline. If it does not exist yet, this builds it and stores the driver's cache
  /// again.
  Result<VkPipeline> pipeline(std::uint32_t program, VkFormat format);
  Result<VkRenderPass> render_pass(VkFormat format, Attachment attachment);

 private:
  std::uint32_t canonical_program(std::uint32_t program) const {
    return chain_->programs[program].canonical_program;
  }
  Result<ProgramLayout> make_layout(const BindingMap& bindings) const;
  Result<> build(std::uint32_t program, VkFormat format);
  Result<Owned<VkPipeline>> make_pipeline(std::uint32_t program, VkFormat format);
  Result<Owned<VkRenderPass>> make_render_pass(VkFormat format, Attachment kind) const;
  Result<Owned<VkPipelineCache>> make_driver_cache(std::string_view stored) const;
  void store_driver_cache();

  const Device& device_;
  Workers workers_;
  DriverCache cache_;
  const ChainDescription* chain_ = nullptr;
  std::vector<ProgramLayout> layouts_;
  Digest cache_key_;
  std::size_t stored_bytes_ = 0;
  Owned<VkPipelineCache> driver_cache_;
  std::mutex mutex_;
  std::map<std::pair<VkFormat, Attachment>, Owned<VkRenderPass>> render_passes_;
  std::map<std::pair<std::uint32_t, VkFormat>, Owned<VkPipeline>> pipelines_;
};

}  // namespace halation::runtime::vulkan
