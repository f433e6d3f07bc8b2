#include "tests/support/array_input.hpp"

#include <bit>

#include "runtime/gl/api.hpp"
#include "runtime/metal/api.hpp"
#include "runtime/vulkan/device.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

Result<> submit_on_gl(headless::Gpu& gpu, const Array& array, const Draw& draw) {
  const GlDevice& device = gpu.handles().gl;
  const auto gl = must(runtime::gl::Api::load(device));
  const runtime::gl::Object texture(gl.GenTextures, gl.DeleteTextures);
  gl.BindTexture(GL_TEXTURE_2D_ARRAY, texture);
  gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, 0);
  reinterpret_cast<PFNGLTEXIMAGE3DPROC>(device.get_proc_address("glTexImage3D"))(
      GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, static_cast<GLsizei>(array.size.width),
      static_cast<GLsizei>(array.size.height), static_cast<GLsizei>(array.layers), 0, GL_RGBA,
      GL_UNSIGNED_BYTE, array.pixels.data());
  return gpu.submit([&](headless::Targets targets) {
    targets.gl.input_texture = texture;
    return draw(targets);
  });
}

Result<> submit_on_vulkan(headless::Gpu& gpu, const Array& array, const Draw& draw) {
  const auto vk = must(runtime::vulkan::Device::load(gpu.handles().vulkan));
  const VkExtent3D extent{array.size.width, array.size.height, 1};
  const auto image =
      must(vk.make(vk.CreateImage, vk.DestroyImage,
                   {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                    .imageType = VK_IMAGE_TYPE_2D,
                    .format = VK_FORMAT_R8G8B8A8_UNORM,
                    .extent = extent,
                    .mipLevels = 1,
                    .arrayLayers = array.layers,
                    .samples = VK_SAMPLE_COUNT_1_BIT,
                    .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}));
  VkMemoryRequirements needs;
  vk.GetImageMemoryRequirements(vk.handle, image, &needs);
  const auto memory = must(vk.make(
      vk.AllocateMemory, vk.FreeMemory,
      {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
       .allocationSize = needs.size,
       .memoryTypeIndex = static_cast<std::uint32_t>(std::countr_zero(needs.memoryTypeBits))}));
  REQUIRE(vk.BindImageMemory(vk.handle, image, memory, 0) == VK_SUCCESS);
  const auto staging = must(
      vk.make_buffer(array.pixels.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, array.pixels.data()));

  const headless::WaitOnExit wait(gpu);
  return gpu.submit([&](headless::Targets targets) {
    auto* commands = static_cast<VkCommandBuffer>(targets.vulkan.command_buffer);
    const auto transition = [&](VkImageLayout from, VkImageLayout to) {
      const VkImageMemoryBarrier barrier{
          .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          .srcAccessMask = runtime::vulkan::kImageWrites,
          .dstAccessMask = runtime::vulkan::kImageUses,
          .oldLayout = from,
          .newLayout = to,
          .image = image,
          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, array.layers}};
      vk.CmdPipelineBarrier(commands, runtime::vulkan::kImageStages, runtime::vulkan::kImageStages,
                            0, 0, nullptr, 0, nullptr, 1, &barrier);
    };
    const VkBufferImageCopy region{
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, array.layers}, .imageExtent = extent};
    transition(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vk.CmdCopyBufferToImage(commands, staging.buffer, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                            1, &region);
    transition(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    targets.vulkan.input = {std::bit_cast<std::uint64_t>(VkImage{image}), VK_FORMAT_R8G8B8A8_UNORM};
    return draw(targets);
  });
}

Result<> submit_on_metal(headless::Gpu& gpu, const Array& array, const Draw& draw) {
  using namespace runtime::metal;
  const Api api = must(Api::load());
  const Pool pool(api);
  const auto [width, height] = array.size;
  void* const description = api.describe_texture(api.find_class("MTLTextureDescriptor"),
                                                 MTLPixelFormatRGBA8Unorm, width, height, false);
  api.set_storage(description, MTLStorageModePrivate);
  api.method<void(UInt)>("setTextureType:")(description, MTLTextureType2DArray);
  api.method<void(UInt)>("setArrayLength:")(description, array.layers);
  const Object texture = api.new_texture(gpu.handles().metal.device, description);
  const Object pixels =
      api.new_buffer(gpu.handles().metal.device, array.pixels.size(), MTLResourceStorageModeShared);
  std::ranges::copy(array.pixels, static_cast<std::uint8_t*>(api.contents_of(pixels.get())));

  return gpu.submit([&](headless::Targets targets) {
    void* const blits = api.begin_blits(targets.metal.command_buffer);
    const UInt pitch = UInt{4} * width;
    for (UInt layer = 0; layer < array.layers; ++layer) {
      api.copy_to_texture(blits, pixels.get(), layer * pitch * height, pitch, pitch * height,
                          {width, height, 1}, texture.get(), layer, 0, {});
    }
    api.end_encoding(blits);
    targets.metal.input = texture.get();
    return draw(targets);
  });
}

}  // namespace

Array array_around(const Image& picture, std::uint32_t layer) {
  const std::size_t bytes = picture.pixels.size();
  Array array{picture.size, layer + 2, std::vector<std::uint8_t>(bytes * (layer + 2), 255)};
  std::ranges::copy(picture.pixels, &array.pixels[bytes * layer]);
  return array;
}

Result<> submit_with_array(headless::Gpu& gpu, const Image& picture, std::uint32_t layer,
                           const Draw& draw) {
  const Array array = array_around(picture, layer);
  if constexpr (kOnWindows) {
    if (gpu.api() == headless::Api::D3D11) return submit_on_d3d11(gpu, array, draw);
    if (gpu.api() == headless::Api::D3D12) return submit_on_d3d12(gpu, array, draw);
  }
  if (gpu.api() == headless::Api::Metal) return submit_on_metal(gpu, array, draw);
  return gpu.is_gl() ? submit_on_gl(gpu, array, draw) : submit_on_vulkan(gpu, array, draw);
}

}  // namespace halation::test
