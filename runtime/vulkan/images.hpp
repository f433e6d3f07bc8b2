// The images that a Vulkan chain owns, by their numbers in the frame plan.
#pragma once

#include "runtime/vulkan/pipelines.hpp"

namespace halation::vulkan {

/// What a frame has done with, kept until the GPU has too.
struct Retired {
  std::vector<GpuImage> images;
  std::vector<Buffer> buffers;
};

class Images {
 public:
  Images(const Device& device, Pipelines& pipelines) : device_(device), pipelines_(pipelines) {}

  /// Makes the preset's textures. `record_uploads` fills them.
  Result<> stage_textures(const std::vector<PlannedImage>& planned,
                          const CompiledPreset<AnyTarget>& compiled);
  void record_uploads(VkCommandBuffer commands, Retired& retired);

  /// All or nothing, so that a chain that has no memory to grow can still draw at its old size.
  Result<> update(const std::vector<PlannedImage>& planned, Retired& retired);
  void trade_targets(Images& other) { swap_targets(images_, other.images_); }

  const GpuImage& operator[](std::size_t index) const { return images_[index]; }

 private:
  Result<GpuImage> make_target(const PlannedImage& wanted) const;

  const Device& device_;
  Pipelines& pipelines_;
  std::vector<GpuImage> images_;
  std::vector<std::pair<std::size_t, Buffer>> uploads_;
};

}  // namespace halation::vulkan
