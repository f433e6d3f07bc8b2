// The images that a Vulkan chain owns, by their numbers in the frame plan.
#pragma once

#include "runtime/shared/target_images.hpp"
#include "runtime/vulkan/pipelines.hpp"

namespace halation::runtime::vulkan {

class Images {
 public:
  Images(const Device& device, Pipelines& pipelines, std::size_t frames_in_flight)
      : device_(device),
        pipelines_(pipelines),
        frames_in_flight_(frames_in_flight),
        retired_(frames_in_flight) {}

  /// Makes the preset's textures. `record_uploads` fills them, in frame 0.
  Result<> stage_textures(const ChainDescription& chain);
  void record_uploads(VkCommandBuffer commands) const;

  /// Makes the images match the plan of the frame numbered `frame`. On failure none has changed.
  Result<> update(const std::vector<PlannedImage>& planned, std::uint64_t frame);
  void swap_targets(Images& other) { runtime::swap_targets(images_, other.images_); }

  const GpuImage& operator[](std::size_t index) const { return images_[index]; }

 private:
  Result<GpuImage> make_target(const PlannedImage& wanted) const;

  const Device& device_;
  Pipelines& pipelines_;
  std::size_t frames_in_flight_;
  std::vector<GpuImage> images_;
  RetiredImages<GpuImage> retired_;
  std::vector<std::pair<std::size_t, Buffer>> uploads_;
};

}  // namespace halation::runtime::vulkan
