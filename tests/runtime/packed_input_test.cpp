// A host with a device keeps its game in a texture of 16 bits.
#include <bit>
#include <cstring>

#include "runtime/gl/api.hpp"
#include "runtime/vulkan/transfers.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

constexpr Size kPackedSize{2, 1};
using PackedPixels = std::array<std::uint16_t, 2>;

void draw_from_gl(TestStage& stage, const Frame& frame, const PackedPixels& pixels,
                  bool has_six_greens) {
  const auto gl = must(runtime::gl::Api::load(stage.gpu->handles().gl));
  must(stage.gpu->submit([&](const headless::Targets& targets) {
    gl.BindTexture(GL_TEXTURE_2D, targets.gl.input_texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, has_six_greens ? GL_RGB565 : GL_RGB5_A1, kPackedSize.width,
                  kPackedSize.height, 0, has_six_greens ? GL_RGB : GL_BGRA,
                  has_six_greens ? GL_UNSIGNED_SHORT_5_6_5 : GL_UNSIGNED_SHORT_1_5_5_5_REV,
                  &pixels);
    return stage.gpu->draw(stage.chain.value(), frame, targets);
  }));
}

void draw_from_vulkan(TestStage& stage, const Frame& frame, const PackedPixels& pixels,
                      bool has_six_greens) {
  const auto device = must(runtime::vulkan::Device::load(stage.gpu->handles().vulkan));
  const VkFormat format =
      has_six_greens ? VK_FORMAT_R5G6B5_UNORM_PACK16 : VK_FORMAT_A1R5G5B5_UNORM_PACK16;
  auto image = must(device.make_image(kPackedSize, format, 1, 0));
  image.description.size = kPackedSize;
  const auto staging =
      must(device.make_buffer(sizeof pixels, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, &pixels));
  must(stage.gpu->submit([&](headless::Targets targets) {
    record_upload(device, static_cast<VkCommandBuffer>(targets.vulkan.command_buffer), image,
                  staging.buffer);
    targets.vulkan.input = {std::bit_cast<std::uint64_t>(VkImage{image.image}),
                            static_cast<std::uint32_t>(format)};
    return stage.gpu->draw(stage.chain.value(), frame, targets);
  }));
  stage.gpu->wait();
}

TEST_CASE("A texture of RGB565 or 0RGB1555 is an input like any other, with history", "[chains]") {
  TestStage stage(GENERATE(Host::Vulkan, Host::Gl));
  const bool has_six_greens = GENERATE(false, true);
  stage.use({{.main = "FragColor = vec4(texture(Source, uv).rg, texture(OriginalHistory1, uv).ba);",
              .declarations = "layout(binding = 2) uniform sampler2D OriginalHistory1;"}});
  stage.set_output(kPackedSize);
  must(stage.gpu->set_input(gradient(kPackedSize)));
  const Frame frame{
      .input_size = kPackedSize, .output_size = kPackedSize, .input_is_opaque = !has_six_greens};
  const auto draw = stage.gpu->is_gl() ? draw_from_gl : draw_from_vulkan;
  draw(stage, frame, {31, 10}, has_six_greens);
  draw(stage, frame,
       has_six_greens ? PackedPixels{31 << 11, 63 << 5} : PackedPixels{31 << 10, 31 << 5},
       has_six_greens);
  const Image picture = stage.picture();
  CHECK(pixel(picture, 0, 0) == Color{255, 0, 255, 255});
  CHECK(is_near(pixel(picture, 1, 0), {0, 255, 10 * 255 / 31, 255}));
}

}  // namespace
}  // namespace halation::test
