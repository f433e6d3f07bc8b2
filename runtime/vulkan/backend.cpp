// Carries out frame plans in the host's command buffer.
#include "runtime/vulkan/backend.hpp"

#include <bit>
#include <cstring>

#include "core/limits.hpp"
#include "runtime/plan/formats.hpp"
#include "runtime/shared/samplers.hpp"
#include "runtime/vulkan/pipeline_set.hpp"
#include "runtime/vulkan/transfers.hpp"

namespace halation::runtime::vulkan {
namespace {

// Non-dispatchable handles are pointers on 64-bit systems and numbers on others.
template <class Handle>
Handle from_number(std::uint64_t number) {
  return std::bit_cast<Handle>(number);
}

VkRect2D to_rect(Rect rect) { return {{rect.x, rect.y}, {rect.size.width, rect.size.height}}; }

bool reads_integers(const FramePlan& plan, const TextureInput& input) {
  return sample_type_of(plan.images[input.image].format) != SampleType::Float;
}

// The resources of one frame in flight. They are reused once that frame has finished.
struct FrameSlot {
  std::shared_ptr<PipelineSet> programs;
  Buffer uniforms;
  Owned<VkImageView> input_view;
  Owned<VkImageView> output_view;
  Owned<VkFramebuffer> output_framebuffer;
};

class VulkanBackend final : public Backend {
 public:
  VulkanBackend(const loader::Services& services, const Device& device, const VulkanDevice& host)
      : device_(device),
        output_format_(static_cast<VkFormat>(host.output_format)),
        pipelines_(device_),
        images_(device_, pipelines_, host.frames_in_flight),
        factory_{device_,
                 pipelines_,
                 images_,
                 services.scheduler,
                 {services, identity_of(device.properties)},
                 host.frames_in_flight},
        slots_(host.frames_in_flight) {}

  DeviceTraits traits() const override { return device_.traits(); }

  Result<> start(const ChainDescription& chain) override {
    if (chain.target.language != Language::Spirv)
      return error(Code::BadTarget, "a Vulkan chain needs a preset compiled for spirv");
    factory_.chain = chain_ = &chain;
    for (FrameSlot& slot : slots_) {
      ASSIGN_OR_RETURN(slot.uniforms, device_.make_buffer(chain.uniform_bytes,
                                                          VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
    }
    ASSIGN_OR_RETURN(quads_,
                     device_.make_buffer(sizeof kQuadVertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                                         kQuadVertices.data()));
    if (chain.timed_programs > 0 && device_.properties.limits.timestampComputeAndGraphics != 0) {
      ASSIGN_OR_RETURN(timestamps_, device_.make(device_.CreateQueryPool, device_.DestroyQueryPool,
                                                 {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                                  .queryCount = 2 * chain.timed_programs}));
    }
    return {};
  }

  Result<std::shared_ptr<ProgramSet>> build(std::vector<FramePlan> samples,
                                            bool is_cached) override {
    auto set = std::make_shared<PipelineSet>(factory_, std::move(samples.front()), is_cached);
    RETURN_IF_FAILED(set->start(output_format_));
    return std::shared_ptr<ProgramSet>(std::move(set));
  }

  Result<> swap_targets(Backend& other) override {
    auto* peer = dynamic_cast<VulkanBackend*>(&other);
    if (peer == nullptr || peer->device_.handle != device_.handle ||
        peer->slots_.size() != slots_.size()) {
      return error(Code::BadArgument,
                   "the chains differ in their device or their frames in flight");
    }
    images_.swap_targets(peer->images_);
    return {};
  }

  std::vector<double> pass_times() override {
    std::vector<std::uint64_t> ticks(2 * std::size_t{timed_passes_});
    if (ticks.empty() ||
        device_.GetQueryPoolResults(
            device_.handle, timestamps_, 0, 2 * timed_passes_, ticks.size() * 8, ticks.data(), 8,
            VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT) != VK_SUCCESS) {
      return {};
    }
    std::vector<double> times;
    for (std::size_t i = 0; i < ticks.size(); i += 2) {
      times.push_back(static_cast<double>(ticks[i + 1] - ticks[i]) *
                      device_.properties.limits.timestampPeriod / 1e6);
    }
    return times;
  }

  void abandon() override { *device_.is_abandoned = true; }

  Result<> accept_targets(const Frame& frame, const HostTargets& host) override {
    const auto* targets = std::get_if<VulkanTargets>(&host);
    if (targets == nullptr) return wrong_api();
    const auto is_given = [](const VulkanImage& image) {
      return (image.image != 0 || image.view != 0) && image.format != 0;
    };
    if (targets->command_buffer == nullptr || !is_given(targets->input) ||
        !is_given(targets->output)) {
      return error(Code::BadArgument,
                   "a frame needs a command buffer, and an input and an output with their formats");
    }
    if (frame.input_layer && targets->input.view != 0)
      return error(Code::BadArgument, "an input view names its own layer, so the frame may not");
    output_format_ = static_cast<VkFormat>(targets->output.format);
    return {};
  }

  Result<> draw(const FramePlan& plan, const std::shared_ptr<ProgramSet>& programs,
                const HostTargets& host) override {
    const auto& targets = std::get<VulkanTargets>(host);
    FrameSlot& slot = slots_[frames_drawn_ % slots_.size()];
    slot.programs = std::static_pointer_cast<PipelineSet>(programs);

    // All that can fail comes first, so that a failure leaves the command buffer untouched.
    RETURN_IF_FAILED(bind_host_images(plan, targets, slot));
    RETURN_IF_FAILED(prepare_draws(plan, targets, slot));
    RETURN_IF_FAILED(prepare_samplers(plan));
    RETURN_IF_FAILED(images_.update(*chain_, plan.images, frames_drawn_));
    std::memcpy(slot.uniforms.mapped, plan.uniform_bytes.data(), plan.uniform_bytes.size());
    record(plan, static_cast<VkCommandBuffer>(targets.command_buffer), slot);
    ++frames_drawn_;
    return {};
  }

 private:
  struct Draw {
    VkRenderPass render_pass;
    VkPipeline pipeline;
    VkDescriptorSet set;
  };

  // The views and the framebuffer are recreated every frame, since a handle that the host has freed
  // may come back as another image.
  Result<> bind_host_images(const FramePlan& plan, const VulkanTargets& targets, FrameSlot& slot) {
    const auto view_of = [&](const VulkanImage& image, std::uint32_t layer,
                             Owned<VkImageView>& own) -> Result<VkImageView> {
      if (image.view != 0) return from_number<VkImageView>(image.view);
      ASSIGN_OR_RETURN(own, device_.make_view(from_number<VkImage>(image.image),
                                              static_cast<VkFormat>(image.format), 1, layer));
      return VkImageView{own};
    };
    slot.output_framebuffer = {};
    ASSIGN_OR_RETURN(input_view_,
                     view_of(targets.input, plan.input_layer.value_or(0), slot.input_view));
    ASSIGN_OR_RETURN(VkImageView output, view_of(targets.output, 0, slot.output_view));
    ASSIGN_OR_RETURN(output_pass_,
                     pipelines_.render_pass(
                         static_cast<VkFormat>(targets.output.format),
                         plan.clears_output ? Attachment::ClearedOutput : Attachment::Output));
    ASSIGN_OR_RETURN(
        slot.output_framebuffer,
        device_.make_framebuffer(output_pass_, output, plan.images[FramePlan::kOutput].size));
    return {};
  }

  Result<> prepare_draws(const FramePlan& plan, const VulkanTargets& targets,
                         const FrameSlot& slot) {
    PipelineSet& programs = *slot.programs;
    RETURN_IF_FAILED(programs.use_copy_program(plan.programs.back().program));
    draws_.clear();
    draws_by_program_.assign(plan.programs.size(), 0);
    for (const Step& step : plan.steps) {
      if (step.kind != Step::Kind::Draw) continue;
      const bool is_output = step.image == FramePlan::kOutput;
      const VkFormat format = is_output ? static_cast<VkFormat>(targets.output.format)
                                        : to_vulkan(plan.images[step.image].format);
      Draw& draw = draws_.emplace_back();
      ASSIGN_OR_RETURN(draw.render_pass, is_output
                                             ? output_pass_
                                             : pipelines_.render_pass(format, Attachment::Target));
      ASSIGN_OR_RETURN(draw.pipeline, programs.pipeline(step.program, {format, step.masks_alpha}));
      draw.set = programs.descriptor_set(frames_drawn_ % slots_.size(), step.program,
                                         draws_by_program_[step.program]++);
    }
    return {};
  }

  Result<> prepare_samplers(const FramePlan& plan) {
    for (const TextureInput& input : plan.inputs) {
      Owned<VkSampler>& sampler = sampler_for(plan, input);
      if (sampler != VK_NULL_HANDLE) continue;
      ASSIGN_OR_RETURN(sampler, device_.make_sampler(input.sampler, reads_integers(plan, input)));
    }
    return {};
  }

  Owned<VkSampler>& sampler_for(const FramePlan& plan, const TextureInput& input) {
    return samplers_[number_of(input.sampler)][reads_integers(plan, input) ? 1 : 0];
  }

  void write_descriptors(const FramePlan& plan, const Step& step, VkDescriptorSet set,
                         const FrameSlot& slot) {
    std::array<VkDescriptorImageInfo, limits::kBindings> textures;
    std::array<VkWriteDescriptorSet, limits::kBindings + 1> writes;
    std::uint32_t count = 0;
    const auto write = [&](std::uint32_t binding, VkDescriptorType type) -> VkWriteDescriptorSet& {
      return writes[count++] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .dstSet = set,
                                .dstBinding = binding,
                                .descriptorCount = 1,
                                .descriptorType = type};
    };
    for (std::uint32_t i = 0; i < step.input_count; ++i) {
      const TextureInput& input = plan.inputs[step.first_input + i];
      textures[i] = {sampler_for(plan, input),
                     input.image == FramePlan::kInput ? input_view_ : images_[input.image].view,
                     VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
      write(input.slot, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER).pImageInfo = &textures[i];
    }
    const VkDescriptorBufferInfo uniforms{slot.uniforms.buffer, step.uniforms.offset,
                                          step.uniforms.size};
    if (step.uniforms.size > 0)
      write(step.uniforms.slot, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER).pBufferInfo = &uniforms;
    device_.UpdateDescriptorSets(device_.handle, count, writes.data(), 0, nullptr);
  }

  void record(const FramePlan& plan, VkCommandBuffer commands, const FrameSlot& slot) {
    images_.record_uploads(commands, frames_drawn_);
    auto draw = draws_.begin();
    for (const Step& step : plan.steps) {
      switch (step.kind) {
        case Step::Kind::Clear:
          if (step.image == FramePlan::kOutput) {
            begin_render_pass(commands, output_pass_, slot.output_framebuffer, step);
            device_.CmdEndRenderPass(commands);
          } else {
            record_clear(device_, commands, images_[step.image]);
          }
          break;
        case Step::Kind::Mipmap:
          record_mipmaps(device_, commands, images_[step.image],
                         VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
          break;
        case Step::Kind::Draw: record_draw(plan, step, *draw++, commands, slot); break;
        case Step::Kind::CopyLayer: break;  // The input's view picks the layer instead.
      }
    }
  }

  void begin_render_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer,
                         const Step& step) const {
    VkClearValue black{};
    if (step.clears_opaque) black.color.float32[3] = 1;
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = pass,
                                      .framebuffer = framebuffer,
                                      .renderArea = to_rect(step.scissor),
                                      .clearValueCount = 1,
                                      .pClearValues = &black};
    device_.CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  }

  void record_draw(const FramePlan& plan, const Step& step, const Draw& draw,
                   VkCommandBuffer commands, const FrameSlot& slot) {
    write_descriptors(plan, step, draw.set, slot);
    const bool is_timed = timestamps_ != VK_NULL_HANDLE && step.program < chain_->timed_programs;
    if (is_timed) {
      timed_passes_ = step.program + 1;
      device_.CmdResetQueryPool(commands, timestamps_, 2 * step.program, 2);
      device_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_,
                                2 * step.program);
    }
    const VkRect2D scissor = to_rect(step.scissor);
    const VkViewport viewport{static_cast<float>(step.viewport.x),
                              static_cast<float>(step.viewport.y),
                              static_cast<float>(step.viewport.size.width),
                              static_cast<float>(step.viewport.size.height),
                              0,
                              1};
    VkFramebuffer framebuffer = step.image == FramePlan::kOutput ? slot.output_framebuffer
                                                                 : images_[step.image].framebuffer;
    VkPipelineLayout layout = slot.programs->layout(step.program);
    begin_render_pass(commands, draw.render_pass, framebuffer, step);
    device_.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw.pipeline);
    device_.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1,
                                  &draw.set, 0, nullptr);
    if (step.push_constants.size > 0) {
      device_.CmdPushConstants(commands, layout, kBothStages, 0, step.push_constants.size,
                               &plan.uniform_bytes[step.push_constants.offset]);
    }
    device_.CmdSetViewport(commands, 0, 1, &viewport);
    device_.CmdSetScissor(commands, 0, 1, &scissor);
    // The quad is chosen by a buffer offset, since `firstVertex` would change gl_VertexIndex.
    const VkDeviceSize quad = step.quad == Quad::Unit ? 0 : sizeof kQuadVertices / 2;
    device_.CmdBindVertexBuffers(commands, 0, 1, quads_.buffer.address(), &quad);
    device_.CmdDraw(commands, 4, 1, 0, 0);
    device_.CmdEndRenderPass(commands);
    if (is_timed)
      device_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_,
                                2 * step.program + 1);
  }

  Device device_;
  VkFormat output_format_;
  const ChainDescription* chain_ = nullptr;
  Pipelines pipelines_;
  Owned<VkQueryPool> timestamps_;
  std::uint32_t timed_passes_ = 0;
  Buffer quads_;
  std::array<std::array<Owned<VkSampler>, 2>, kSamplerCount> samplers_;
  Images images_;
  PipelineFactory factory_;
  std::vector<FrameSlot> slots_;
  std::vector<std::size_t> draws_by_program_;
  std::uint64_t frames_drawn_ = 0;
  std::vector<Draw> draws_;
  VkImageView input_view_ = VK_NULL_HANDLE;
  VkRenderPass output_pass_ = VK_NULL_HANDLE;
};

}  // namespace

Result<std::unique_ptr<Backend>> create_backend(const loader::Services& services,
                                                const VulkanDevice& device) {
  RETURN_IF_FAILED(check_frames_in_flight(device.frames_in_flight));
  ASSIGN_OR_RETURN(const Device loaded, Device::load(device));
  return std::unique_ptr<Backend>(std::make_unique<VulkanBackend>(services, loaded, device));
}

}  // namespace halation::runtime::vulkan
