#include "runtime/vulkan/images.hpp"

#include <algorithm>

#include "runtime/vulkan/transfers.hpp"

namespace halation::vulkan {

using Role = PlannedImage::Role;

Result<> Images::stage_textures(const std::vector<PlannedImage>& planned,
                                const CompiledPreset<AnyTarget>& compiled) {
  images_.resize(planned.size());
  for (std::size_t i = 0; i < planned.size(); ++i) {
    if (planned[i].role != Role::Texture) continue;
    const std::vector<std::uint8_t>& pixels = compiled.images[planned[i].texture]->pixels;
    ASSIGN_OR_RETURN(images_[i], device_.make_image(planned[i].size, to_vulkan(planned[i].format),
                                                    planned[i].levels, 0));
    ASSIGN_OR_RETURN(
        Buffer staged,
        device_.make_buffer(pixels.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, pixels.data()));
    images_[i].description = planned[i];
    uploads_.emplace_back(i, std::move(staged));
  }
  return {};
}

void Images::record_uploads(VkCommandBuffer commands) const {
  for (const auto& [index, pixels] : uploads_)
    record_upload(device_, commands, images_[index], pixels.buffer);
}

Result<> Images::update(const std::vector<PlannedImage>& planned, std::uint64_t frame) {
  if (frame >= frames_in_flight_) uploads_.clear();
  retired_.remove_if([&](const Retired& each) { return frame >= each.since + frames_in_flight_; });
  images_.resize(std::max(images_.size(), planned.size()));

  std::list<Retired> made;
  std::map<Retired*, std::size_t> swaps;
  for (std::size_t i = FramePlan::kOutput + 1; i < planned.size(); ++i) {
    if (images_[i].description == planned[i]) continue;
    const auto old = std::ranges::find_if(retired_, [&](Retired& each) {
      return each.image.description == planned[i] && !swaps.contains(&each);
    });
    Retired& replacement = old != retired_.end() ? *old : made.emplace_back();
    if (old == retired_.end() && planned[i].role == Role::Target) {
      ASSIGN_OR_RETURN(replacement.image, make_target(planned[i]));
    }
    swaps[&replacement] = i;
  }
  for (const auto& [replacement, index] : swaps) {
    std::swap(images_[index], replacement->image);
    replacement->since = frame;
  }
  retired_.splice(retired_.end(), made);
  return {};
}

Result<GpuImage> Images::make_target(const PlannedImage& wanted) const {
  const VkFormat format = to_vulkan(wanted.format);
  ASSIGN_OR_RETURN(VkRenderPass pass, pipelines_.render_pass(format, Attachment::Target));
  ASSIGN_OR_RETURN(GpuImage made, device_.make_image(wanted.size, format, wanted.levels,
                                                     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT));
  ASSIGN_OR_RETURN(made.first_level, device_.make_view(made.image, format, 1));
  ASSIGN_OR_RETURN(made.framebuffer, device_.make_framebuffer(pass, made.first_level, wanted.size));
  made.description = wanted;
  return made;
}

}  // namespace halation::vulkan
