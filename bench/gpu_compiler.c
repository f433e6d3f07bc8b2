/* gpu_compiler VERTEX.spv FRAGMENT.spv [uSLOT|tSLOT]...
 *
 * Has a Vulkan driver compile one program, whose uniform buffers and textures are in those slots.
 * Prints the processor time and the driver's statistics of the fragment stage, as JSON. It is plain
 * C so that gpu_compilers.py can build it for another processor too. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <vulkan/vulkan.h>

enum { kMostBindings = 64, kMostExecutables = 8, kMostStatistics = 128, kMostWords = 1 << 22 };

static void check(VkResult result, const char* step) {
  if (result == VK_SUCCESS) return;
  fprintf(stderr, "cannot %s: VkResult %d\n", step, result);
  exit(1);
}

static VkDevice open_device(void) {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                              .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  check(vkCreateInstance(&instance_info, NULL, &instance), "create an instance");
  uint32_t count = 1;
  VkPhysicalDevice gpu = VK_NULL_HANDLE;
  check(vkEnumeratePhysicalDevices(instance, &count, &gpu), "find exactly one GPU");
  check(count == 1 ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED, "find a GPU");

  const char* const extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pipelineExecutableInfo = VK_TRUE};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &feature,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = 1,
                                   .ppEnabledExtensionNames = &extension};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(gpu, &info, NULL, &device), "create a device");
  return device;
}

static VkPipelineShaderStageCreateInfo read_stage(VkDevice device, const char* path,
                                                  VkShaderStageFlagBits stage) {
  static uint32_t words[kMostWords];
  FILE* const file = fopen(path, "rb");
  if (file == NULL) {
    perror(path);
    exit(1);
  }
  const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = fread(words, 1, sizeof words, file),
                                         .pCode = words};
  fclose(file);
  VkPipelineShaderStageCreateInfo made = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
      .stage = stage,
      .pName = "main"};
  check(vkCreateShaderModule(device, &info, NULL, &made.module), "create a module");
  return made;
}

static VkPipelineLayout make_layout(VkDevice device, char** names, uint32_t count) {
  VkDescriptorSetLayoutBinding bindings[kMostBindings];
  for (uint32_t i = 0; i < count; ++i) {
    bindings[i] = (VkDescriptorSetLayoutBinding){
        .binding = (uint32_t)strtoul(names[i] + 1, NULL, 10),
        .descriptorType = names[i][0] == 'u' ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                             : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .descriptorCount = 1,
        .stageFlags = VK_SHADER_STAGE_ALL_GRAPHICS};
  }
  const VkDescriptorSetLayoutCreateInfo set_info = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = count,
      .pBindings = bindings};
  VkDescriptorSetLayout set = VK_NULL_HANDLE;
  check(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set), "create a set's layout");
  const VkPushConstantRange constants = {.stageFlags = VK_SHADER_STAGE_ALL_GRAPHICS, .size = 128};
  const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = 1,
                                           .pSetLayouts = &set,
                                           .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &constants};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  check(vkCreatePipelineLayout(device, &info, NULL, &layout), "create a layout");
  return layout;
}

static VkRenderPass make_render_pass(VkDevice device) {
  const VkAttachmentDescription attachment = {.format = VK_FORMAT_R8G8B8A8_UNORM,
                                              .samples = VK_SAMPLE_COUNT_1_BIT,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                              .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkAttachmentReference color = {.layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
  const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                       .attachmentCount = 1,
                                       .pAttachments = &attachment,
                                       .subpassCount = 1,
                                       .pSubpasses = &subpass};
  VkRenderPass pass = VK_NULL_HANDLE;
  check(vkCreateRenderPass(device, &info, NULL, &pass), "create a render pass");
  return pass;
}

static VkPipeline make_pipeline(VkDevice device, const VkPipelineShaderStageCreateInfo stages[2],
                                VkPipelineLayout layout, VkRenderPass pass) {
  const VkVertexInputBindingDescription vertex = {.stride = 16};
  const VkVertexInputAttributeDescription attributes[] = {
      {.location = 0, .format = VK_FORMAT_R32G32_SFLOAT},
      {.location = 1, .format = VK_FORMAT_R32G32_SFLOAT, .offset = 8}};
  const VkPipelineColorBlendAttachmentState every_channel = {.colorWriteMask = 0xF};
  const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkGraphicsPipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
      .stageCount = 2,
      .pStages = stages,
      .pVertexInputState =
          &(VkPipelineVertexInputStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
              .vertexBindingDescriptionCount = 1,
              .pVertexBindingDescriptions = &vertex,
              .vertexAttributeDescriptionCount = 2,
              .pVertexAttributeDescriptions = attributes},
      .pInputAssemblyState =
          &(VkPipelineInputAssemblyStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
              .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
      .pViewportState =
          &(VkPipelineViewportStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
              .viewportCount = 1,
              .scissorCount = 1},
      .pRasterizationState =
          &(VkPipelineRasterizationStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
      .pMultisampleState =
          &(VkPipelineMultisampleStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
              .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
      .pColorBlendState =
          &(VkPipelineColorBlendStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
              .attachmentCount = 1,
              .pAttachments = &every_channel},
      .pDynamicState =
          &(VkPipelineDynamicStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
              .dynamicStateCount = 2,
              .pDynamicStates = dynamic},
      .layout = layout,
      .renderPass = pass};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline), "compile");
  return pipeline;
}

static uint32_t find_fragment_stage(VkDevice device, VkPipeline pipeline) {
  const PFN_vkGetPipelineExecutablePropertiesKHR list =
      (PFN_vkGetPipelineExecutablePropertiesKHR)vkGetDeviceProcAddr(
          device, "vkGetPipelineExecutablePropertiesKHR");
  VkPipelineExecutablePropertiesKHR executables[kMostExecutables] = {0};
  uint32_t count = kMostExecutables;
  for (uint32_t i = 0; i < count; ++i)
    executables[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
  const VkPipelineInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR,
                                  .pipeline = pipeline};
  check(list(device, &info, &count, executables), "list the stages");
  uint32_t index = 0;
  while (index < count && (executables[index].stages & VK_SHADER_STAGE_FRAGMENT_BIT) == 0) ++index;
  check(index < count ? VK_SUCCESS : VK_ERROR_UNKNOWN, "find the fragment stage");
  return index;
}

static double value_of(const VkPipelineExecutableStatisticKHR* statistic) {
  switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: return statistic->value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: return (double)statistic->value.i64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR: return (double)statistic->value.u64;
    default: return statistic->value.f64;
  }
}

static void print_statistics(VkDevice device, VkPipeline pipeline) {
  const PFN_vkGetPipelineExecutableStatisticsKHR get =
      (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(
          device, "vkGetPipelineExecutableStatisticsKHR");
  static VkPipelineExecutableStatisticKHR statistics[kMostStatistics];
  uint32_t count = kMostStatistics;
  for (uint32_t i = 0; i < count; ++i)
    statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
  const VkPipelineExecutableInfoKHR info = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
      .pipeline = pipeline,
      .executableIndex = find_fragment_stage(device, pipeline)};
  check(get(device, &info, &count, statistics), "read the statistics");
  for (uint32_t i = 0; i < count; ++i)
    printf(", \"%s\": %.9g", statistics[i].name, value_of(&statistics[i]));
}

int main(int count, char** words) {
  if (count < 3 || count > 3 + kMostBindings) {
    fputs("usage: gpu_compiler VERTEX.spv FRAGMENT.spv [uSLOT|tSLOT]...\n", stderr);
    return 2;
  }
  VkDevice device = open_device();
  const VkPipelineShaderStageCreateInfo stages[] = {
      read_stage(device, words[1], VK_SHADER_STAGE_VERTEX_BIT),
      read_stage(device, words[2], VK_SHADER_STAGE_FRAGMENT_BIT)};
  VkPipelineLayout layout = make_layout(device, words + 3, (uint32_t)count - 3);
  VkRenderPass pass = make_render_pass(device);
  const clock_t start = clock();
  VkPipeline pipeline = make_pipeline(device, stages, layout, pass);
  printf("{\"compile_ms\": %.1f", 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC);
  print_statistics(device, pipeline);
  puts("}");
  return 0;
}
