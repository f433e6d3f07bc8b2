// The images that a Vulkan chain owns, by their numbers in the frame plan.
#pragma once

#include <list>

#include "runtime/vulkan/pipelines.hpp"

namespace halation::vulkan {

class Images {
 public:
  Images(const Device& device, Pipelines& pipelines, std::size_t frames_in_flight)
      : device_(device), pipelines_(pipelines), frames_in_flight_(frames_in_flight) {}

  /// Makes the preset's textures. `record_uploads` fills them, in frame 0.
  Result<> stage_textures(const std::vector<PlannedImage>& planned,
                          const CompiledPreset<AnyTarget>& compiled);
  void record_uploads(VkCommandBuffer commands) const;

  /// All or nothing. It takes back retired images, since only frames that succeed can free them: a
  /// chain that has no memory to grow needs none to return to its old size.
  Result<> update(const std::vector<PlannedImage>& planned, std::uint64_t frame);
  void trade_targets(Images& other) { swap_targets(images_, other.images_); }

  const GpuImage& operator[](std::size_t index) const { return images_[index]; }

 private:
  // Kept until the frames before `since` have finished.
  struct Retired {
    GpuImage image;
    std::uint64_t since = 0;
  };

  Result<GpuImage> make_target(const PlannedImage& wanted) const;

  const Device& device_;
  Pipelines& pipelines_;
  std::size_t frames_in_flight_;
  std::vector<GpuImage> images_;
  std::list<Retired> retired_;
  std::vector<std::pair<std::size_t, Buffer>> uploads_;
};

}  // namespace halation::vulkan
