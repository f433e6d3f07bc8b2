#include "runtime/vulkan/images.hpp"

#include "runtime/vulkan/transfers.hpp"

namespace halation::runtime::vulkan {

using Role = PlannedImage::Role;

Result<> Images::stage_textures(const ChainDescription& chain,
                                std::span<const PlannedImage> planned) {
  const std::lock_guard lock(staging_mutex_);
  for (std::size_t i = 0; i < planned.size(); ++i) {
    if (planned[i].role != Role::Texture || ever_staged_.contains(i)) continue;
    const std::vector<std::uint8_t>& pixels = chain.textures[planned[i].texture]->pixels;
    std::list<Upload> made(1);
    Upload& upload = made.front();
    ASSIGN_OR_RETURN(upload.image, device_.make_image(planned[i].size, to_vulkan(planned[i].format),
                                                      planned[i].levels, 0));
    ASSIGN_OR_RETURN(
        upload.pixels,
        device_.make_buffer(pixels.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, pixels.data()));
    upload.index = i;
    upload.image.description = planned[i];
    ever_staged_.insert(i);
    staged_.splice(staged_.end(), made);
  }
  return {};
}

void Images::record_uploads(VkCommandBuffer commands, std::uint64_t frame) {
  for (Upload& upload : uploads_) {
    if (upload.frame) continue;
    record_upload(device_, commands, images_[upload.index], upload.pixels.buffer);
    upload.frame = frame;
  }
}

Result<> Images::update(const ChainDescription& chain, const std::vector<PlannedImage>& planned,
                        std::uint64_t frame) {
  uploads_.remove_if(
      [&](const Upload& each) { return each.frame && frame >= *each.frame + frames_in_flight_; });
  images_.resize(std::max(images_.size(), planned.size()));
  for (std::size_t i = 0; i < planned.size(); ++i) {
    if (planned[i].role != Role::Texture || images_[i].description == planned[i]) continue;
    RETURN_IF_FAILED(stage_textures(chain, planned));
    const std::lock_guard lock(staging_mutex_);
    uploads_.splice(uploads_.end(), staged_, std::ranges::find(staged_, i, &Upload::index));
    images_[i] = std::move(uploads_.back().image);
  }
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
