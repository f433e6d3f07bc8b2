// A chain's life beside a host: switching, baking, the host's state, and faults.
#include <malloc.h>

#include <atomic>
#include <cstring>

#include "runtime/gl/api.hpp"
#include "runtime/vulkan/device.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

#define EVERY_BACKEND GENERATE(Host::Vulkan, Host::Gl, Host::Gles)

// Red counts up by STEP each frame; green is the last input's blue; blue is the texture's.
const Shader kCounter{
    .main =
        "FragColor = vec4(texture(PassFeedback0, uv).r + STEP / 255.0, texture(OriginalHistory1, "
        "uv).b, texture(Lut, vec2(0.5)).b, 1);",
    .members = "float STEP;",
    .declarations =
        "layout(binding = 2) uniform sampler2D PassFeedback0; layout(binding = 3) uniform "
        "sampler2D OriginalHistory1; layout(binding = 4) uniform sampler2D Lut;",
    .header = "#pragma parameter STEP \"\" 1 0 99"};
constexpr std::string_view kKeys = "textures = Lut\nLut = lut.png\n";

TEST_CASE("Parameters change live, and a baked chain takes over without losing the past",
          "[chains]") {
  TestStage stage(EVERY_BACKEND);
  stage.write("lut.png", gradient({2, 2}, 77));
  stage.use({kCounter}, kKeys);
  stage.draw(gradient({2, 2}, 1));
  must(stage.chain->set_parameter("STEP", 10));
  stage.draw(gradient({2, 2}, 2));
  CHECK(contains(refusal(stage.chain->set_parameter("STPE", 1)).message, "did you mean 'STEP'"));

  Chain baked = stage.make_chain({kCounter}, std::string(kKeys) + "STEP = 10", {.bake = true});
  must(baked.continue_from(*stage.chain));
  std::swap(baked, *stage.chain);
  stage.draw(gradient({2, 2}, 3));
  CHECK(pixel(stage.picture(), 0, 0) == Color{21, 2, 77, 255});
  CHECK(refusal(stage.chain->set_parameter("STEP", 1)).code == "baked-parameter");
}

TEST_CASE("The next chain is prepared while the old one draws, with its own textures",
          "[chains][threads]") {
  TestStage stage(EVERY_BACKEND);
  stage.write("lut.png", gradient({2, 2}, 77));
  stage.use({kCounter}, kKeys);
  stage.write("lut.png", gradient({2, 2}, 88));
  Chain next = stage.make_chain({kCounter}, kKeys);
  do {
    stage.draw(gradient({2, 2}));
    must(next.prepare());
  } while (!next.is_ready());
  CHECK(pixel(stage.picture(), 0, 0)[2] == 77);
  stage.chain = std::move(next);
  stage.draw(gradient({2, 2}));
  CHECK(pixel(stage.picture(), 0, 0) == Color{1, 0, 88, 255});
}

TEST_CASE("A driver's compiled programs go through the cache", "[chains]") {
  TestStage stage(GENERATE(Host::Vulkan, Host::Gl));
  must(stage.cached_context().load(stage.write_preset({{}}), stage.gpu->target()));
  const std::size_t ours = stage.files("cache").size();
  stage.render({{}}, "", gradient({4, 4}));
  const auto entries = stage.files("cache");
  CHECK(entries.size() == ours + 1);
  CHECK(stage.render({{}}, "", gradient({4, 4})) == gradient({4, 4}));
  CHECK(stage.files("cache") == entries);
}

TEST_CASE("The host's GL state neither spoils the picture nor is changed", "[chains]") {
  TestStage stage(GENERATE(Host::Gl, Host::Gles));
  const gl::Api api = must(gl::Api::load(stage.gpu->handles().gl));
  stage.write("lut.png", gradient({2, 2}, 77));
  must(stage.gpu->set_input(gradient({2, 2})));
  const gl::Object buffer(api.GenBuffers, api.DeleteBuffers);
  const gl::Object texture(api.GenTextures, api.DeleteTextures);
  for (const GLenum target : {GL_ARRAY_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_UNIFORM_BUFFER})
    api.BindBuffer(target, buffer);
  api.BufferData(GL_UNIFORM_BUFFER, 1024, nullptr, GL_STATIC_DRAW);
  api.BindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 256, 64);
  api.ActiveTexture(GL_TEXTURE2);
  api.BindTexture(GL_TEXTURE_2D, texture);
  api.PixelStorei(GL_UNPACK_ROW_LENGTH, 9);
  for (const GLenum each : {GL_BLEND, GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD})
    api.Enable(each);
  api.Scissor(1, 1, 1, 1);
  api.Viewport(1, 2, 3, 4);
  api.ColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);

  const auto state = [&] {
    std::vector<std::array<GLint, 4>> values;
    for (const GLenum name :
         {GL_BLEND, GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_DITHER, GL_SCISSOR_BOX,
          GL_VIEWPORT, GL_COLOR_WRITEMASK, GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING,
          GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_ARRAY_BUFFER_BINDING,
          GL_PIXEL_UNPACK_BUFFER_BINDING, GL_UNIFORM_BUFFER_BINDING, GL_ACTIVE_TEXTURE,
          GL_TEXTURE_BINDING_2D, GL_SAMPLER_BINDING, GL_UNPACK_ROW_LENGTH}) {
      api.GetIntegerv(name, values.emplace_back().data());
    }
    for (const GLenum name : {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START})
      api.GetIntegeri_v(name, 0, values.emplace_back().data());
    return values;
  };
  const auto before = state();
  stage.use({kCounter}, kKeys);
  must(stage.gpu->draw(*stage.chain, {.input_size = {2, 2}, .output_size = {4, 4}}));
  CHECK(state() == before);
  CHECK(stage.picture() == solid_image({4, 4}, {1, 0, 77, 255}));
}

// A Vulkan loader whose nth allocation of memory fails.
struct FailingVulkan {
  static inline PFN_vkGetInstanceProcAddr real_instance_loader;
  static inline PFN_vkGetDeviceProcAddr real_device_loader;
  static inline std::atomic<int> allocations_left;

  static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                           const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
    if (allocations_left-- == 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return reinterpret_cast<PFN_vkAllocateMemory>(real_device_loader(device, "vkAllocateMemory"))(
        device, info, callbacks, memory);
  }
  static PFN_vkVoidFunction device_loader(VkDevice device, const char* name) {
    return std::strcmp(name, "vkAllocateMemory") == 0
               ? reinterpret_cast<PFN_vkVoidFunction>(allocate)
               : real_device_loader(device, name);
  }
  static PFN_vkVoidFunction instance_loader(VkInstance instance, const char* name) {
    if (std::strcmp(name, "vkGetDeviceProcAddr") != 0) return real_instance_loader(instance, name);
    real_device_loader =
        reinterpret_cast<PFN_vkGetDeviceProcAddr>(real_instance_loader(instance, name));
    return reinterpret_cast<PFN_vkVoidFunction>(device_loader);
  }
};

// The validation layer names any object that is left when the device goes.
TEST_CASE("A failed GPU allocation at any point leaks nothing, and the old chain draws on",
          "[chains]") {
  TestStage stage(Host::Vulkan);
  stage.write("lut.png", gradient({2, 2}, 77));
  stage.use({kCounter}, kKeys);
  VulkanDevice device = stage.gpu->handles().vulkan;
  FailingVulkan::real_instance_loader =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(device.get_instance_proc_addr);
  device.get_instance_proc_addr = reinterpret_cast<void (*)()>(FailingVulkan::instance_loader);
  const auto compiled = std::make_shared<const Compiled>(stage.chain->compiled());
  const Frame frame{.input_size = {2, 2}, .output_size = {4, 4}};
  int failures = 0;
  for (bool failed = true; failed; failures += failed ? 1 : 0) {
    stage.draw(gradient({2, 2}));
    REQUIRE(pixel(stage.picture(), 0, 0)[0] == failures + 1);
    FailingVulkan::allocations_left = failures;
    auto next = Chain::create(uncached_context(), compiled, device);
    const Result<> drawn = next ? stage.gpu->draw(*next, frame) : next.error();
    failed = !drawn;
    if (failed) CHECK(drawn.error().code == "out-of-memory");
    if (failed && next && next->prepare_all()) {
      must(stage.gpu->draw(*next, frame));
      CHECK(pixel(stage.picture(), 0, 0) == Color{1, 0, 77, 255});
    }
    stage.gpu->wait();
  }
  // The quads, three uniform buffers, a texture and its staging, and two images each for feedback
  // and history.
  CHECK(failures == 10);
}

TEST_CASE("A thousand cycles of load, draw and free keep memory flat", "[endurance]") {
  const Sandbox box;
  const auto gpu = must(headless::Gpu::open(GENERATE(headless::Api::Vulkan, headless::Api::Gl)));
  box.write("lut.png", gradient({2, 2}, 77));
  const std::string path = box.write_preset({kCounter}, kKeys);
  must(gpu->set_input(gradient({2, 2})));
  must(gpu->set_output({4, 4}));
  std::size_t settled = 0;
  for (int cycle = 0; cycle < 1000; ++cycle) {
    const Context context = uncached_context();
    Chain chain = must(gpu->create_chain(context, must(context.load(path, gpu->target()))));
    must(gpu->draw(chain, {.input_size = {2, 2}, .output_size = {4, 4}}));
    gpu->wait();
    if (cycle == 100) settled = ::mallinfo2().uordblks;
  }
  CHECK(::mallinfo2().uordblks < settled + std::size_t{256} * 1024);
}

}  // namespace
}  // namespace halation::test
