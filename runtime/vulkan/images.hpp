// The images that a Vulkan chain owns, by their numbers in the frame plan.
#pragma once

#include <set>
#include <span>

#include "runtime/chain_description.hpp"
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

  /// Makes the textures among `planned` that do not exist yet. It alone may run on another thread.
  Result<> stage_textures(const ChainDescription& chain, std::span<const PlannedImage> planned);

  /// Makes the images match the plan of the frame numbered `frame`. On failure no Target has
  /// changed.
  Result<> update(const ChainDescription& chain, const std::vector<PlannedImage>& planned,
                  std::uint64_t frame);
  /// Fills the textures that `update` has brought into use.
  void record_uploads(VkCommandBuffer commands, std::uint64_t frame);
  void swap_targets(Images& other) {
    runtime::swap_targets(images_, device_, other.images_, other.device_);
  }

  const GpuImage& operator[](std::size_t index) const { return images_[index]; }

 private:
  struct Upload {
    std::size_t index = 0;
    GpuImage image;  // It moves to `images_` when a plan first uses it.
    Buffer pixels;
    std::optional<std::uint64_t> frame{};  // The frame in which it was recorded.
  };

  Result<GpuImage> make_target(const PlannedImage& wanted) const;

  const Device& device_;
  Pipelines& pipelines_;
  std::size_t frames_in_flight_;
  std::vector<GpuImage> images_;
  RetiredImages<GpuImage> retired_;
  std::list<Upload> uploads_;
  std::mutex staging_mutex_;  // It guards the two members below.
  std::list<Upload> staged_;
  std::set<std::size_t> ever_staged_;
};

}  // namespace halation::runtime::vulkan
