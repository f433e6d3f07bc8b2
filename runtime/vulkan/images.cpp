#include "runtime/vulkan/images.hpp"

#include "runtime/vulkan/transfers.hpp"

namespace halation::runtime::vulkan {

using Role = PlannedImage::Role;

Result<> Images::stage_textures(const ChainDescription& chain) {
  const std::vector<PlannedImage>& planned = chain.images;
  images_.resize(planned.size());
  for (std::size_t i = 0; i < planned.size(); ++i) {
    if (planned[i].role != Role::Texture) continue;
    const std::vector<std::uint8_t>& pixels = chain.textures[planned[i].texture]->pixels;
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
  return retired_.update(images_, planned, frame,
                         [this](const PlannedImage& wanted) { return make_target(wanted); });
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

}  // namespace halation::runtime::vulkan
