#include "runtime/vulkan/pipelines.hpp"

#include <cstring>
#include <utility>

#include "core/limits.hpp"
#include "runtime/vulkan/requirements.hpp"

namespace halation::runtime::vulkan {
namespace {

Result<Owned<VkShaderModule>> make_module(const Device& device, const std::string& code) {
  std::vector<std::uint32_t> words(code.size() / 4 + 1);
  std::memcpy(words.data(), code.data(), code.size());
  return device.make(device.CreateShaderModule, device.DestroyShaderModule,
                     {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                      .codeSize = code.size(),
                      .pCode = words.data()});
}

// Some Android drivers read through the pointer even when the size is 0.
Result<Owned<VkPipelineCache>> open_cache(const Device& device, std::string_view data) {
  return device.make(device.CreatePipelineCache, device.DestroyPipelineCache,
                     {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                      .initialDataSize = data.size(),
                      .pInitialData = data.empty() ? nullptr : data.data()});
}

std::string data_of(const Device& device, VkPipelineCache cache) {
  std::size_t size = 0;
  if (device.GetPipelineCacheData(device.handle, cache, &size, nullptr) != VK_SUCCESS) return {};
  std::string bytes(size, '\0');
  const VkResult read = device.GetPipelineCacheData(device.handle, cache, &size, bytes.data());
  bytes.resize(read == VK_SUCCESS ? size : 0);
  return bytes;
}

}  // namespace

Result<VkRenderPass> Pipelines::render_pass(VkFormat format, Attachment attachment) {
  const std::lock_guard lock(mutex_);
  Owned<VkRenderPass>& pass = render_passes_[{format, attachment}];
  if (pass == VK_NULL_HANDLE) {
    ASSIGN_OR_RETURN(pass, make_render_pass(format, attachment));
  }
  return VkRenderPass{pass};
}

Result<Pipeline> Pipelines::make_pipeline(const PipelineRequest& request) {
  RETURN_IF_FAILED(check_requirements(device_, request.program));
  ASSIGN_OR_RETURN(Pipeline made, make_layouts(request.program.bindings()));
  std::string_view stored = request.binary;
  auto cache = open_cache(device_, stored);
  // A driver may reject its own data. The cache then starts empty, and replaces that data.
  if (!cache && !std::exchange(stored, {}).empty()) cache = open_cache(device_, {});
  RETURN_IF_FAILED(cache);
  ASSIGN_OR_RETURN(made.handle, compile(request, made.layout, *cache));
  std::string data = request.store_binary ? data_of(device_, *cache) : "";
  if (data.size() > stored.size()) request.store_binary(std::move(data));
  return made;
}

Result<> Pipelines::add_sets(Pipeline& pipeline, std::uint32_t frames_in_flight) const {
  const VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, frames_in_flight},
      {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, frames_in_flight * limits::kBindings}};
  ASSIGN_OR_RETURN(auto pool,
                   device_.make(device_.CreateDescriptorPool, device_.DestroyDescriptorPool,
                                {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                 .maxSets = frames_in_flight,
                                 .poolSizeCount = 2,
                                 .pPoolSizes = sizes}));
  const std::vector<VkDescriptorSetLayout> layouts(frames_in_flight, pipeline.set_layout);
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool,
                                         .descriptorSetCount = frames_in_flight,
                                         .pSetLayouts = layouts.data()};
  std::vector<VkDescriptorSet> sets(frames_in_flight);
  RETURN_IF_FAILED(check(device_.AllocateDescriptorSets(device_.handle, &info, sets.data()),
                         "allocate descriptor sets"));
  pipeline.pools.push_back(std::move(pool));
  pipeline.sets.insert(pipeline.sets.end(), sets.begin(), sets.end());
  return {};
}

Result<Pipeline> Pipelines::make_layouts(const BindingMap& bindings) const {
  std::vector<VkDescriptorSetLayoutBinding> slots;
  if (bindings.uniforms)
    slots.push_back({bindings.uniforms->slot, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, kBothStages});
  for (const TextureBinding& texture : bindings.textures) {
    slots.push_back(
        {texture.slot, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT});
  }
  Pipeline made;
  ASSIGN_OR_RETURN(
      made.set_layout,
      device_.make(device_.CreateDescriptorSetLayout, device_.DestroyDescriptorSetLayout,
                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                    .bindingCount = static_cast<std::uint32_t>(slots.size()),
                    .pBindings = slots.data()}));
  const VkPushConstantRange push{kBothStages, 0,
                                 bindings.push_constants ? bindings.push_constants->size : 0};
  ASSIGN_OR_RETURN(made.layout,
                   device_.make(device_.CreatePipelineLayout, device_.DestroyPipelineLayout,
                                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                 .setLayoutCount = 1,
                                 .pSetLayouts = made.set_layout.address(),
                                 .pushConstantRangeCount = push.size > 0 ? 1U : 0U,
                                 .pPushConstantRanges = &push}));
  return made;
}

Result<Owned<VkRenderPass>> Pipelines::make_render_pass(VkFormat format, Attachment kind) const {
  constexpr VkImageLayout kAttachment = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  const VkAttachmentDescription attachment{
      .format = format,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
      .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
      .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
      .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
      .initialLayout = kind == Attachment::Output ? kAttachment : VK_IMAGE_LAYOUT_UNDEFINED,
      .finalLayout =
          kind != Attachment::Target ? kAttachment : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  const VkAttachmentReference reference{0, kAttachment};
  const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                     .colorAttachmentCount = 1,
                                     .pColorAttachments = &reference};
  constexpr VkPipelineStageFlags kDrawStages =
      kImageStages & ~VkPipelineStageFlags{VK_PIPELINE_STAGE_TRANSFER_BIT};
  constexpr VkAccessFlags kDrawUses =
      kImageUses & ~VkAccessFlags{VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
  const VkSubpassDependency dependencies[] = {
      {VK_SUBPASS_EXTERNAL, 0, kImageStages, kDrawStages, kImageWrites, kDrawUses},
      {0, VK_SUBPASS_EXTERNAL, kDrawStages, kImageStages, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
       kImageUses}};
  return device_.make(device_.CreateRenderPass, device_.DestroyRenderPass,
                      {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                       .attachmentCount = 1,
                       .pAttachments = &attachment,
                       .subpassCount = 1,
                       .pSubpasses = &subpass,
                       .dependencyCount = 2,
                       .pDependencies = dependencies});
}

Result<Owned<VkPipeline>> Pipelines::compile(const PipelineRequest& request,
                                             VkPipelineLayout layout, VkPipelineCache cache) {
  const CompiledProgram<AnyTarget>& code = request.program;
  ASSIGN_OR_RETURN(VkRenderPass pass,
                   render_pass(static_cast<VkFormat>(request.state.format), Attachment::Target));
  ASSIGN_OR_RETURN(const auto vertex, make_module(device_, code.vertex.code));
  ASSIGN_OR_RETURN(const auto fragment, make_module(device_, code.fragment.code));
  constexpr VkStructureType kStage = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  const VkPipelineShaderStageCreateInfo stages[] = {{.sType = kStage,
                                                     .stage = VK_SHADER_STAGE_VERTEX_BIT,
                                                     .module = vertex,
                                                     .pName = code.vertex.entry_point.c_str()},
                                                    {.sType = kStage,
                                                     .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
                                                     .module = fragment,
                                                     .pName = code.fragment.entry_point.c_str()}};

  const VkVertexInputBindingDescription quad{0, 4 * sizeof(float), VK_VERTEX_INPUT_RATE_VERTEX};
  std::vector<VkVertexInputAttributeDescription> attributes;
  for (const VertexInput& input : code.vertex.bindings.inputs) {
    attributes.push_back({input.location, 0, VK_FORMAT_R32G32_SFLOAT, input.location * 8});
  }
  const VkPipelineVertexInputStateCreateInfo vertex_input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = 1,
      .pVertexBindingDescriptions = &quad,
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(attributes.size()),
      .pVertexAttributeDescriptions = attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState channels{.colorWriteMask =
                                                         request.state.masks_alpha ? 0x7U : 0xfU};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &channels};
  const VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = 2,
      .pDynamicStates = dynamic_states};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = 2,
                                          .pStages = stages,
                                          .pVertexInputState = &vertex_input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout,
                                          .renderPass = pass};
  VkPipeline made = VK_NULL_HANDLE;
  const VkResult result =
      device_.CreateGraphicsPipelines(device_.handle, cache, 1, &info, nullptr, &made);
  RETURN_IF_FAILED(check(result, "build a pipeline"));
  // Adreno's driver answers VK_INCOMPLETE, which is no error, when its compiler fails.
  if (made == VK_NULL_HANDLE)
    return error(Code::DriverRefused,
                 "the Vulkan driver gives no pipeline for the shader (VkResult {})",
                 static_cast<int>(result));
  return Owned<VkPipeline>(device_, made, device_.DestroyPipeline);
}

}  // namespace halation::runtime::vulkan
