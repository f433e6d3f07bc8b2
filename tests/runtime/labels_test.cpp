// The names that a debugger gets, as a layer between Halation and the driver would see them.
#include <set>

#include "runtime/gl/api.hpp"
#include "runtime/vulkan/device.hpp"
#include "tests/support/stage.hpp"

namespace halation::test {
namespace {

std::set<std::string> seen_labels;
int open_groups = 0;
PFN_vkGetInstanceProcAddr real_vulkan = nullptr;

VKAPI_ATTR VkResult VKAPI_CALL name_vulkan_object(VkDevice /*device*/,
                                                  const VkDebugUtilsObjectNameInfoEXT* info) {
  seen_labels.insert(fmt::format("{}: {}",
                                 info->objectType == VK_OBJECT_TYPE_IMAGE ? "image" : "pipeline",
                                 info->pObjectName));
  return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL begin_vulkan_group(VkCommandBuffer /*commands*/,
                                              const VkDebugUtilsLabelEXT* label) {
  seen_labels.insert(fmt::format("draw: {}", label->pLabelName));
  ++open_groups;
}

VKAPI_ATTR void VKAPI_CALL end_vulkan_group(VkCommandBuffer /*commands*/) { --open_groups; }

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_in_vulkan(VkInstance instance, const char* name) {
  const std::map<std::string, PFN_vkVoidFunction> own{
      {"vkSetDebugUtilsObjectNameEXT", reinterpret_cast<PFN_vkVoidFunction>(name_vulkan_object)},
      {"vkCmdBeginDebugUtilsLabelEXT", reinterpret_cast<PFN_vkVoidFunction>(begin_vulkan_group)},
      {"vkCmdEndDebugUtilsLabelEXT", reinterpret_cast<PFN_vkVoidFunction>(end_vulkan_group)}};
  return own.contains(name) ? own.at(name) : real_vulkan(instance, name);
}

void APIENTRY name_gl_object(GLenum kind, GLuint /*name*/, GLsizei length, const GLchar* label) {
  seen_labels.insert(
      fmt::format("{}: {:.{}}", kind == GL_TEXTURE ? "image" : "pipeline", label, length));
}

void APIENTRY begin_gl_group(GLenum /*source*/, GLuint /*id*/, GLsizei length,
                             const GLchar* label) {
  seen_labels.insert(fmt::format("draw: {:.{}}", label, length));
  ++open_groups;
}

void APIENTRY end_gl_group() { --open_groups; }

Result<Chain> watched_chain(const headless::Gpu& gpu, const Context& context,
                            Chain::Compiled compiled) {
  if (!gpu.is_gl()) {
    VulkanDevice device = gpu.handles().vulkan;
    real_vulkan = reinterpret_cast<PFN_vkGetInstanceProcAddr>(device.get_instance_proc_addr);
    device.get_instance_proc_addr = reinterpret_cast<void (*)()>(find_in_vulkan);
    return Chain::create(context, std::move(compiled), device);
  }
  return Chain::create(context, std::move(compiled), GlDevice{[&](const char* name) {
                         const std::map<std::string, void*> own{
                             {"glObjectLabel", reinterpret_cast<void*>(name_gl_object)},
                             {"glPushDebugGroup", reinterpret_cast<void*>(begin_gl_group)},
                             {"glPopDebugGroup", reinterpret_cast<void*>(end_gl_group)}};
                         return own.contains(name) ? own.at(name)
                                                   : gpu.handles().gl.get_proc_address(name);
                       }});
}

TEST_CASE("Passes, images and pipelines are named if the host has turned on debugging",
          "[chains]") {
  const Sandbox box;
  const bool is_debugged = GENERATE(false, true);
  std::vector<std::string> messages;
  const auto gpu = must(headless::Gpu::open(GENERATE(headless::Api::Vulkan, headless::Api::Gl),
                                            {.debug_messages = is_debugged ? &messages : nullptr,
                                             .has_layer_already = kOnWindows && is_emulated()}));
  box.write("lut.png", gradient({2, 2}));
  const Shader lookup{.main = "FragColor = texture(Lut, texture(Source, uv).xy);",
                      .declarations = "layout(binding = 2) uniform sampler2D Lut;"};
  const Context context = uncached_context();
  const std::string preset = box.write_preset({{}, lookup}, "textures = Lut\nLut = lut.png");
  seen_labels.clear();
  Chain chain =
      must(watched_chain(*gpu, context, share(must(context.load(preset, gpu->target())))));
  must(gpu->set_input(gradient({2, 2})));
  must(gpu->set_output({2, 2}));
  must(gpu->draw(chain, {.input_size = {2, 2}, .output_size = {2, 2}}));
  gpu->wait();

  const std::set<std::string> expected{"draw: pass 0 (0.slang)",
                                       "draw: pass 1 (1.slang)",
                                       "pipeline: pass 0 (0.slang)",
                                       "pipeline: pass 1 (1.slang)",
                                       "image: output of pass 0 (0.slang)",
                                       "image: texture Lut (lut.png)"};
  CHECK(seen_labels == (is_debugged ? expected : std::set<std::string>{}));
  CHECK(open_groups == 0);
}

}  // namespace
}  // namespace halation::test
