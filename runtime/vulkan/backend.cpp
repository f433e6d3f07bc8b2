// Carries out frame plans in the host's command buffer.
#include "runtime/vulkan/backend.hpp"

#include <algorithm>
#include <bit>

#include "core/bytes.hpp"
#include "core/limits.hpp"
#include "runtime/device/image_table.hpp"
#include "runtime/device/samplers.hpp"
#include "runtime/graph/formats.hpp"
#include "runtime/vulkan/pipelines.hpp"
#include "runtime/vulkan/timers.hpp"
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
  Buffer uniforms;
  std::vector<Buffer> uploads;
  Owned<VkImageView> input_view;
  Owned<VkImageView> output_view;
  Owned<VkFramebuffer> output_framebuffer;
};

class VulkanBackend final : public Backend {
 public:
  VulkanBackend(Device device, const VulkanDevice& host)
      : device_(std::move(device)), slots_(host.frames_in_flight) {
    targets_.output.format = host.output_format;
  }

  DeviceTraits traits() const override { return device_.traits(); }
  std::vector<AnyTarget> runnable_targets() const override { return {Spirv{}}; }
  std::uint32_t frames_in_flight() const override {
    return static_cast<std::uint32_t>(slots_.size());
  }
  bool is_free_threaded() const override { return true; }
  const void* host_device() const override { return device_.handle; }
  void adopt_image(const Handle& image) override {
    static_cast<GpuImage*>(image.get())->hand_to(device_);
  }

  std::string driver_identity() const override {
    const VkPhysicalDeviceProperties& driver = device_.properties;
    return to_bytes(
        "vulkan", driver.vendorID, driver.deviceID, driver.driverVersion,
        std::string_view(reinterpret_cast<const char*>(driver.pipelineCacheUUID), VK_UUID_SIZE));
  }

  Result<Handle> make_image(const ImageRequest& request) override {
    const PlannedImage& wanted = request.description;
    const VkFormat format = to_vulkan(wanted.format);
    const VkImageUsageFlags usage =
        request.pixels != nullptr ? 0 : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    ASSIGN_OR_RETURN(GpuImage made, device_.make_image(wanted.size, format, wanted.levels, usage));
    made.description = wanted;
    if (const Image* texture = request.pixels) {
      ASSIGN_OR_RETURN(made.pixels,
                       device_.make_buffer(texture->pixels.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                           texture->pixels.data()));
    } else {
      ASSIGN_OR_RETURN(VkRenderPass pass, pipelines_.render_pass(format, Attachment::Target));
      ASSIGN_OR_RETURN(made.first_level, device_.make_view(made.image, format, 1));
      ASSIGN_OR_RETURN(made.framebuffer,
                       device_.make_framebuffer(pass, made.first_level, wanted.size));
    }
    return Handle(std::make_shared<GpuImage>(std::move(made)));
  }

  std::optional<PipelineState> state_for(Draw draw) const override {
    const VkFormat format = format_of(draw);
    if (format == VK_FORMAT_UNDEFINED) return std::nullopt;
    return PipelineState{static_cast<std::uint32_t>(format), draw.step.masks_alpha};
  }

  Result<Handle> make_pipeline(const PipelineRequest& request) override {
    ASSIGN_OR_RETURN(Pipeline made, pipelines_.make_pipeline(request));
    return Handle(std::make_shared<Pipeline>(std::move(made)));
  }

  Result<PendingImage> begin_read(const Handle& handle) override {
    const auto& image = *static_cast<GpuImage*>(handle.get());
    ASSIGN_OR_RETURN(Buffer made, device_.make_buffer(bytes_of(image.description),
                                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT));
    const auto copy = std::make_shared<Buffer>(std::move(made));
    PendingImage pending = [copy, size = image.description.size] {
      return image_of_rows(static_cast<const std::uint8_t*>(copy->mapped),
                           std::size_t{4} * size.width, size);
    };
    record_download(device_, static_cast<VkCommandBuffer>(targets_.command_buffer), image,
                    VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, copy->buffer);
    return pending;
  }

  bool takes_labels() const override { return device_.SetDebugUtilsObjectNameEXT != nullptr; }
  void label_image(const Handle& image, const std::string& label) override {
    set_label(VK_OBJECT_TYPE_IMAGE, static_cast<GpuImage*>(image.get())->image, label);
  }
  void label_pipeline(const Handle& pipeline, const std::string& label) override {
    set_label(VK_OBJECT_TYPE_PIPELINE, static_cast<Pipeline*>(pipeline.get())->handle, label);
  }

  std::vector<double> pass_times() override { return timers_.pass_times(); }
  std::optional<Milliseconds> frame_time(std::uint32_t timer) override {
    return timers_.frame_time(timer);
  }

  void abandon() override { *device_.is_abandoned = true; }

  Result<> accept_targets(const Frame& frame, const HostTargets& host) override {
    ASSIGN_OR_RETURN(const auto targets, host.as<VulkanTargets>());
    const auto is_given = [](const VulkanImage& image) {
      return (image.image != 0 || image.view != 0) && image.format != 0;
    };
    if (targets.command_buffer == nullptr || !is_given(targets.input) ||
        !is_given(targets.output)) {
      return error(Code::BadArgument,
                   "a frame needs a command buffer, and an input and an output with their formats");
    }
    if (frame.input_layer && targets.input.view != 0)
      return error(Code::BadArgument, "an input view names its own layer, so the frame may not");
    targets_ = targets;
    return {};
  }

  Result<> record(const Recording& frame) override {
    const FramePlan& plan = frame.plan;
    FrameSlot& slot = slots_[frame.slot];
    // All that can fail comes first, so that a failure leaves the command buffer untouched.
    RETURN_IF_FAILED(prepare_buffers(frame, slot));
    RETURN_IF_FAILED(bind_host_images(plan, targets_, slot));
    RETURN_IF_FAILED(prepare_draws(frame));
    RETURN_IF_FAILED(prepare_samplers(plan));
    std::ranges::copy(plan.uniform_bytes, static_cast<std::uint8_t*>(slot.uniforms.mapped));
    record_steps(frame, static_cast<VkCommandBuffer>(targets_.command_buffer), slot);
    return {};
  }

 private:
  struct PreparedDraw {
    VkRenderPass render_pass;
    const Pipeline* pipeline;
    VkDescriptorSet set;
  };

  template <class Object>
  void set_label(VkObjectType type, const Owned<Object>& object, const std::string& label) const {
    const VkDebugUtilsObjectNameInfoEXT name{
        VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr, type,
        std::bit_cast<std::uint64_t>(Object{object}), label.c_str()};
    device_.SetDebugUtilsObjectNameEXT(device_.handle, &name);
  }

  VkFormat format_of(Draw draw) const {
    return draw.step.image == FramePlan::kOutput
               ? static_cast<VkFormat>(targets_.output.format)
               : to_vulkan(draw.plan.images[draw.step.image].format);
  }

  Result<> prepare_buffers(const Recording& frame, FrameSlot& slot) {
    slot.uploads.clear();
    slot.uploads.reserve(frame.plan.textures.size());
    if (const std::size_t bytes = frame.plan.uniform_bytes.size(); slot.uniforms.size < bytes) {
      ASSIGN_OR_RETURN(slot.uniforms,
                       device_.make_buffer(bytes, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
    }
    if (quads_.size == 0) {
      ASSIGN_OR_RETURN(quads_,
                       device_.make_buffer(sizeof kQuadVertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                                           kQuadVertices.data()));
    }
    return timers_.prepare(frame);
  }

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

  Result<> prepare_draws(const Recording& frame) {
    for (const Handle& pipeline : frame.pipelines)
      static_cast<Pipeline*>(pipeline.get())->draws = 0;
    draws_.clear();
    for (const Step& step : frame.plan.steps) {
      if (step.kind != Step::Kind::Draw) continue;
      Pipeline& pipeline = *static_cast<Pipeline*>(frame.pipelines[draws_.size()].get());
      const std::size_t set = pipeline.draws++ * slots_.size() + frame.slot;
      if (set >= pipeline.sets.size())
        RETURN_IF_FAILED(pipelines_.add_sets(pipeline, frames_in_flight()));
      ASSIGN_OR_RETURN(
          VkRenderPass pass,
          step.image == FramePlan::kOutput
              ? output_pass_
              : pipelines_.render_pass(format_of({frame.plan, step}), Attachment::Target));
      draws_.push_back({pass, &pipeline, pipeline.sets[set]});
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

  void write_descriptors(const Recording& frame, const Step& step, VkDescriptorSet set,
                         const FrameSlot& slot) {
    const FramePlan& plan = frame.plan;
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
                     input.image == FramePlan::kInput
                         ? input_view_
                         : frame.images.get<GpuImage>(input.image).view,
                     VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
      write(input.slot, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER).pImageInfo = &textures[i];
    }
    const VkDescriptorBufferInfo uniforms{slot.uniforms.buffer, step.uniforms.offset,
                                          step.uniforms.size};
    if (step.uniforms.size > 0)
      write(step.uniforms.slot, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER).pBufferInfo = &uniforms;
    device_.UpdateDescriptorSets(device_.handle, count, writes.data(), 0, nullptr);
  }

  void record_steps(const Recording& frame, VkCommandBuffer commands, FrameSlot& slot) {
    const FramePlan& plan = frame.plan;
    for (std::size_t number = 0; number < plan.images.size(); ++number) {
      if (plan.images[number].role != PlannedImage::Role::Texture) continue;
      auto& texture = frame.images.get<GpuImage>(number);
      if (texture.pixels.size == 0) continue;
      record_upload(device_, commands, texture, texture.pixels.buffer);
      std::swap(slot.uploads.emplace_back(), texture.pixels);
    }
    timers_.begin_frame(commands, frame);
    auto draw = draws_.begin();
    for (const Step& step : plan.steps) {
      switch (step.kind) {
        case Step::Kind::Clear:
          if (step.image == FramePlan::kOutput) {
            begin_render_pass(commands, output_pass_, slot.output_framebuffer, step);
            device_.CmdEndRenderPass(commands);
          } else {
            record_clear(device_, commands, frame.images.get<GpuImage>(step.image));
          }
          break;
        case Step::Kind::Mipmap:
          record_mipmaps(device_, commands, frame.images.get<GpuImage>(step.image),
                         VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
          break;
        case Step::Kind::Draw: record_draw(frame, step, *draw++, commands, slot); break;
        case Step::Kind::CopyLayer: break;  // The input's view picks the layer instead.
      }
    }
    timers_.end_frame(commands, frame);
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

  void record_draw(const Recording& frame, const Step& step, const PreparedDraw& draw,
                   VkCommandBuffer commands, const FrameSlot& slot) {
    write_descriptors(frame, step, draw.set, slot);
    const std::string* label = frame.label_of(step);
    if (label != nullptr) {
      const VkDebugUtilsLabelEXT group{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr,
                                       label->c_str()};
      device_.CmdBeginDebugUtilsLabelEXT(commands, &group);
    }
    timers_.begin_pass(commands, frame, step.program);
    const VkRect2D scissor = to_rect(step.scissor);
    const VkViewport viewport{static_cast<float>(step.viewport.x),
                              static_cast<float>(step.viewport.y),
                              static_cast<float>(step.viewport.size.width),
                              static_cast<float>(step.viewport.size.height),
                              0,
                              1};
    VkFramebuffer framebuffer = step.image == FramePlan::kOutput
                                    ? slot.output_framebuffer
                                    : frame.images.get<GpuImage>(step.image).framebuffer;
    VkPipelineLayout layout = draw.pipeline->layout;
    begin_render_pass(commands, draw.render_pass, framebuffer, step);
    device_.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw.pipeline->handle);
    device_.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1,
                                  &draw.set, 0, nullptr);
    if (step.push_constants.size > 0) {
      device_.CmdPushConstants(commands, layout, kBothStages, 0, step.push_constants.size,
                               &frame.plan.uniform_bytes[step.push_constants.offset]);
    }
    device_.CmdSetViewport(commands, 0, 1, &viewport);
    device_.CmdSetScissor(commands, 0, 1, &scissor);
    // The quad is chosen by a buffer offset, since `firstVertex` would change gl_VertexIndex.
    const VkDeviceSize quad = step.quad == Quad::Unit ? 0 : sizeof kQuadVertices / 2;
    device_.CmdBindVertexBuffers(commands, 0, 1, quads_.buffer.address(), &quad);
    device_.CmdDraw(commands, 4, 1, 0, 0);
    device_.CmdEndRenderPass(commands);
    timers_.end_pass(commands, frame, step.program);
    if (label != nullptr) device_.CmdEndDebugUtilsLabelEXT(commands);
  }

  Device device_;
  VulkanTargets targets_;
  Pipelines pipelines_{device_};
  Timers timers_{device_};
  Buffer quads_;
  std::array<std::array<Owned<VkSampler>, 2>, kSamplerCount> samplers_;
  std::vector<FrameSlot> slots_;
  std::vector<PreparedDraw> draws_;
  VkImageView input_view_ = VK_NULL_HANDLE;
  VkRenderPass output_pass_ = VK_NULL_HANDLE;
};

}  // namespace

NewBackend create_backend(const VulkanDevice& device) {
  RETURN_IF_FAILED(check_frames_in_flight(device.frames_in_flight));
  ASSIGN_OR_RETURN(Device loaded, Device::load(device));
  return std::unique_ptr<Backend>(std::make_unique<VulkanBackend>(std::move(loaded), device));
}

}  // namespace halation::runtime::vulkan
