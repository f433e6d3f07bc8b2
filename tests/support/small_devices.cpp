#include "tests/support/small_devices.hpp"

#include <map>

#include "runtime/gl/api.hpp"
#include "tests/support/sandbox.hpp"

namespace halation::test {
namespace {

PFN_vkGetInstanceProcAddr real_loader = nullptr;
PFN_vkGetPhysicalDeviceProperties real_properties = nullptr;
PFN_vkGetPhysicalDeviceFormatProperties real_format_properties = nullptr;

VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice device,
                                          VkPhysicalDeviceProperties* out) {
  real_properties(device, out);
  out->limits = smallest_vulkan_limits(out->limits);
}

VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice /*device*/,
                                        VkPhysicalDeviceFeatures* out) {
  *out = {};
}

VKAPI_ATTR void VKAPI_CALL get_format_properties(VkPhysicalDevice device, VkFormat format,
                                                 VkFormatProperties* out) {
  real_format_properties(device, format, out);
  if (format >= VK_FORMAT_R32_UINT && format <= VK_FORMAT_R32G32B32A32_SFLOAT)
    out->optimalTilingFeatures &=
        ~VkFormatFeatureFlags{VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT};
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load(VkInstance instance, const char* text) {
  const std::string_view name = text;
  const PFN_vkVoidFunction function = real_loader(instance, text);
  const auto replace = [&]<class Function>(Function& real, Function ours) {
    real = reinterpret_cast<Function>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(ours);
  };
  if (name == "vkGetPhysicalDeviceProperties") return replace(real_properties, &get_properties);
  if (name == "vkGetPhysicalDeviceFormatProperties")
    return replace(real_format_properties, &get_format_properties);
  return name == "vkGetPhysicalDeviceFeatures" ? reinterpret_cast<PFN_vkVoidFunction>(get_features)
                                               : function;
}

runtime::gl::Api real_gl;

void APIENTRY get_integers(GLenum name, GLint* out) {
  static const std::map<GLenum, GLint> kSmallest{
      {GL_MAX_TEXTURE_SIZE, 2048},        {GL_MAX_VERTEX_OUTPUT_COMPONENTS, 64},
      {GL_MAX_TEXTURE_IMAGE_UNITS, 16},   {GL_MAX_FRAGMENT_INPUT_COMPONENTS, 60},
      {GL_MAX_UNIFORM_BLOCK_SIZE, 16384}, {GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, 256},
      {GL_NUM_PROGRAM_BINARY_FORMATS, 0}, {GL_NUM_EXTENSIONS, 1}};
  real_gl.GetIntegerv(name, out);
  if (kSmallest.contains(name)) *out = kSmallest.at(name);
}

const GLubyte* APIENTRY get_string(GLenum name) {
  return name == GL_VERSION ? reinterpret_cast<const GLubyte*>("OpenGL ES 3.0")
                            : real_gl.GetString(name);
}

const GLubyte* APIENTRY get_extension(GLenum /*name*/, GLuint /*index*/) {
  return reinterpret_cast<const GLubyte*>("GL_EXT_color_buffer_float");
}

}  // namespace

VkPhysicalDeviceLimits smallest_vulkan_limits(VkPhysicalDeviceLimits limits) {
  limits.maxImageDimension2D = limits.maxFramebufferWidth = limits.maxFramebufferHeight = 4096;
  limits.maxViewportDimensions[0] = limits.maxViewportDimensions[1] = 4096;
  limits.maxVertexOutputComponents = limits.maxFragmentInputComponents = 64;
  limits.maxPerStageDescriptorSamplers = limits.maxPerStageDescriptorSampledImages = 16;
  limits.maxUniformBufferRange = 16384;
  limits.maxPushConstantsSize = 128;
  limits.minUniformBufferOffsetAlignment = 256;
  limits.timestampComputeAndGraphics = VK_FALSE;
  return limits;
}

VulkanDevice smallest_vulkan(VulkanDevice real) {
  real_loader = reinterpret_cast<PFN_vkGetInstanceProcAddr>(real.get_instance_proc_addr);
  real.get_instance_proc_addr = reinterpret_cast<void (*)()>(load);
  return real;
}

GlDevice smallest_gles(const GlDevice& real) {
  real_gl = must(runtime::gl::Api::load(real));
  return {[real](const char* text) {
    const std::string_view name = text;
    if (name == "glGetIntegerv") return reinterpret_cast<void*>(get_integers);
    if (name == "glGetString") return reinterpret_cast<void*>(get_string);
    if (name == "glGetStringi") return reinterpret_cast<void*>(get_extension);
    return real.get_proc_address(text);
  }};
}

}  // namespace halation::test
