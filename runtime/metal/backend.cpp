// Carries out frame plans in the host's Metal command buffer. The buffer keeps alive whatever it
// uses, and Metal orders the uses of each texture, so only the uniforms' memory needs our care.
#include "runtime/metal/backend.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/limits.hpp"
#include "runtime/device/host_images.hpp"
#include "runtime/device/image_table.hpp"
#include "runtime/device/samplers.hpp"
#include "runtime/graph/formats.hpp"
#include "runtime/metal/device.hpp"

namespace halation::runtime::metal {
namespace {

// A pack may hold any numbers, and Metal ends the program for one that is out of range.
Result<> check_bindings(const BindingMap& bindings) {
  const auto fits = [](const std::optional<BufferBinding>& block) {
    return !block || block->slot < kQuadSlot;
  };
  const auto has_slots = [](const TextureBinding& texture) {
    return std::max(texture.slot, texture.sampler_slot) < limits::kBindings;
  };
  const auto is_in_quad = [](const VertexInput& input) { return input.location < 2; };
  if (fits(bindings.uniforms) && fits(bindings.push_constants) &&
      std::ranges::all_of(bindings.textures, has_slots) &&
      std::ranges::all_of(bindings.inputs, is_in_quad))
    return {};
  return error(Code::BadBinding, "the program uses a slot that Metal lacks");
}

class MetalBackend final : public Backend {
 public:
  MetalBackend(const Api& api, const MetalDevice& host)
      : device_{api, api.retain(host.device)}, output_format_(host.output_format) {}

  DeviceTraits traits() const override {
    // Metal leaves the filter of its own mipmaps to the driver.
    DeviceTraits traits{
        .clip_y_is_up = true, .no_mipmap_generation = true, .no_scissored_clear = true};
    if (!api_.filters_floats(device_.handle.get()))
      traits.unfilterable_formats = {Format::R32_SFLOAT, Format::R32G32_SFLOAT,
                                     Format::R32G32B32A32_SFLOAT};
    return traits;
  }

  std::vector<AnyTarget> runnable_targets() const override {
    return {Msl{23}, Msl{22}, Msl{21}, Msl{20}, Msl{12}};
  }
  bool is_free_threaded() const override { return true; }
  const void* host_device() const override { return device_.handle.get(); }

  Result<Handle> make_image(const ImageRequest& request) override {
    const Pool pool(api_);
    const PlannedImage& wanted = request.description;
    ASSIGN_OR_RETURN(Texture made,
                     device_.make_texture(wanted.size, to_metal(wanted.format), wanted.levels));
    if (const Image* image = request.pixels) {
      ASSIGN_OR_RETURN(made.pixels,
                       device_.make_buffer(image->pixels.size(), image->pixels.data()));
    }
    return Handle(std::make_shared<Texture>(std::move(made)));
  }

  std::optional<PipelineState> state_for(Draw draw) const override {
    const bool is_output = draw.step.image == FramePlan::kOutput;
    const UInt format =
        is_output ? output_format_ : to_metal(draw.plan.images[draw.step.image].format);
    if (format == MTLPixelFormatInvalid) return std::nullopt;
    return PipelineState{static_cast<std::uint32_t>(format), draw.step.masks_alpha};
  }

  Result<Handle> make_pipeline(const PipelineRequest& request) override {
    const Pool pool(api_);
    RETURN_IF_FAILED(check_bindings(request.program.bindings()));
    ASSIGN_OR_RETURN(Object pipeline, device_.make_pipeline(request.program, request.state));
    return Handle(std::move(pipeline));
  }

  Result<> accept_targets(const Frame& frame, const HostTargets& host) override {
    ASSIGN_OR_RETURN(const auto targets, host.as<MetalTargets>());
    if (targets.command_buffer == nullptr || targets.input == nullptr ||
        targets.output == nullptr || targets.input == targets.output)
      return error(Code::BadArgument,
                   "a frame needs a command buffer, an input and another texture as its output");
    if (api_.status_of(targets.command_buffer) >= MTLCommandBufferStatusCommitted ||
        !api_.retains_references(targets.command_buffer))
      return error(Code::BadArgument,
                   "the command buffer must retain references, and must not be committed");
    const bool is_array = api_.type_of(targets.input) == MTLTextureType2DArray;
    if (!suits(targets.input, is_array ? MTLTextureType2DArray : MTLTextureType2D,
               MTLTextureUsageShaderRead) ||
        !suits(targets.output, MTLTextureType2D, MTLTextureUsageRenderTarget))
      return error(Code::BadArgument,
                   "the input must be a 2D texture that shaders can read, and the output a 2D "
                   "render target");
    HostImage input{size_of(targets.input)};
    if (is_array) input.layers = static_cast<std::uint32_t>(api_.layers_of(targets.input));
    RETURN_IF_FAILED(check_host_images(frame, input, size_of(targets.output)));
    targets_ = targets;
    output_format_ = api_.format_of(targets.output);
    return {};
  }

  Result<> record(const Recording& frame) override {
    const Pool pool(api_);
    const FramePlan& plan = frame.plan;
    RETURN_IF_FAILED(prepare_objects(plan));
    ASSIGN_OR_RETURN(Id uniforms, write_uniforms(plan.uniform_bytes));
    Object layer;
    if (plan.input_layer && !plan.inputs.empty()) {
      ASSIGN_OR_RETURN(layer, device_.make_view(targets_.input, 0, *plan.input_layer));
    }
    RETURN_IF_FAILED(upload_textures(frame));
    if (frame.frame_timer)
      timed_frames_.at(*frame.frame_timer) = api_.retain(targets_.command_buffer);

    auto pipeline = frame.pipelines.begin();
    for (const Step& step : plan.steps) {
      const bool is_draw = step.kind == Step::Kind::Draw;
      const std::uint32_t end = is_draw ? step.level + 1 : plan.images[step.image].levels;
      for (std::uint32_t level = step.level; level < end; ++level) {
        ASSIGN_OR_RETURN(Id encoder, begin_pass(frame, step, level));
        if (is_draw)
          draw_quad(frame, step,
                    {encoder, (pipeline++)->get(), uniforms, layer ? layer.get() : targets_.input});
        api_.end_encoding(encoder);
      }
    }
    return {};
  }

  // This is the time of the host's whole command buffer.
  std::optional<Milliseconds> frame_time(std::uint32_t timer) override {
    const Object commands = std::move(timed_frames_.at(timer));
    if (api_.status_of(commands.get()) != MTLCommandBufferStatusCompleted) return std::nullopt;
    return std::chrono::duration<double>(api_.gpu_end_of(commands.get()) -
                                         api_.gpu_start_of(commands.get()));
  }

  Result<PendingImage> begin_read(const Handle& image) override {
    const Pool pool(api_);
    const auto& texture = *static_cast<Texture*>(image.get());
    const std::size_t pitch = std::size_t{4} * texture.size.width;
    ASSIGN_OR_RETURN(Buffer made, device_.make_buffer(pitch * texture.size.height));
    RETURN_IF_FAILED(device_.download(targets_.command_buffer, texture, made, pitch));
    last_read_ = api_.retain(targets_.command_buffer);
    return PendingImage([this, commands = last_read_,
                         copy = std::make_shared<Buffer>(std::move(made)), pitch,
                         size = texture.size]() -> Result<Image> {
      RETURN_IF_FAILED(device_.finish(commands.get()));
      return image_of_rows(copy->bytes, pitch, size);
    });
  }

  bool is_reading() const override { return last_read_ && !api_.has_ended(last_read_.get()); }

  bool takes_labels() const override { return takes_labels_; }
  void label_image(const Handle& image, const std::string& label) override {
    const Pool pool(api_);
    api_.label_resource(static_cast<Texture*>(image.get())->handle.get(), api_.string(label));
  }

 private:
  struct FrameUniforms {
    Buffer buffer;
    Object commands;  // The buffer is free once the GPU is done with these.
  };

  struct Bindings {
    Id encoder;
    Id pipeline;
    Id uniforms;
    Id input;
  };

  bool suits(Id texture, UInt type, UInt use) const {
    const UInt usage = api_.usage_of(texture);
    return api_.type_of(texture) == type && (usage == MTLTextureUsageUnknown || (usage & use) != 0);
  }

  Size size_of(Id texture) const {
    return {static_cast<std::uint32_t>(api_.width_of(texture)),
            static_cast<std::uint32_t>(api_.height_of(texture))};
  }

  Result<> prepare_objects(const FramePlan& plan) {
    if (!pass_) pass_ = api_.new_pass_descriptor(api_.find_class("MTLRenderPassDescriptor"));
    for (const TextureInput& input : plan.inputs) {
      Object& sampler = samplers_[number_of(input.sampler)];
      if (sampler) continue;
      ASSIGN_OR_RETURN(sampler, device_.make_sampler(input.sampler));
    }
    return {};
  }

  // The pool grows to the number of frames that the host keeps in flight.
  Result<Id> write_uniforms(const std::vector<std::uint8_t>& bytes) {
    if (bytes.empty()) return Id();
    auto free = std::ranges::find_if(uniforms_, [&](const FrameUniforms& each) {
      return !each.commands || api_.has_ended(each.commands.get());
    });
    if (free == uniforms_.end()) free = uniforms_.emplace(free);
    if (free->buffer.size < bytes.size()) {
      ASSIGN_OR_RETURN(free->buffer, device_.make_buffer(bytes.size()));
    }
    free->commands = api_.retain(targets_.command_buffer);
    std::ranges::copy(bytes, free->buffer.bytes);
    return free->buffer.handle.get();
  }

  Result<> upload_textures(const Recording& frame) const {
    for (std::size_t number = 0; number < frame.plan.images.size(); ++number) {
      if (frame.plan.images[number].role != PlannedImage::Role::Texture) continue;
      auto& texture = frame.images.get<Texture>(number);
      if (!texture.pixels.handle) continue;
      RETURN_IF_FAILED(device_.upload(targets_.command_buffer, texture.pixels,
                                      std::size_t{4} * texture.size.width, texture));
      texture.pixels = {};
    }
    return {};
  }

  Result<Id> begin_pass(const Recording& frame, const Step& step, std::uint32_t level) const {
    const bool clears =
        step.kind == Step::Kind::Clear ||
        step.scissor.size == size_of_level(frame.plan.images[step.image].size, level);
    Id attachment = api_.attachment_at(api_.attachments_of(pass_.get()), 0);
    api_.set_attached_texture(attachment, step.image == FramePlan::kOutput
                                              ? targets_.output
                                              : frame.images.get<Texture>(step.image).handle.get());
    api_.set_attached_level(attachment, level);
    api_.set_load_action(attachment, clears ? MTLLoadActionClear : MTLLoadActionLoad);
    api_.set_store_action(attachment, MTLStoreActionStore);
    api_.set_clear_color(attachment, {0, 0, 0, step.clears_opaque ? 1.0 : 0.0});
    Id encoder = api_.begin_pass(targets_.command_buffer, pass_.get());
    // The descriptor would keep the host's drawable from going back to its layer.
    api_.set_attached_texture(attachment, nullptr);
    if (encoder == nullptr) return cannot_make("an encoder");
    return encoder;
  }

  Id texture_for(const Recording& frame, const Step& step, const TextureInput& input) const {
    const auto& texture = frame.images.get<Texture>(input.image);
    return (step.level > 0 ? texture.levels[step.level - 1] : texture.handle).get();
  }

  void draw_quad(const Recording& frame, const Step& step, const Bindings& bound) const {
    Id encoder = bound.encoder;
    if (const std::string* label = frame.label_of(step))
      api_.label_encoder(encoder, api_.string(*label));
    api_.set_pipeline(encoder, bound.pipeline);
    const auto [x, y, size] = step.viewport;
    api_.set_viewport(encoder, {1.0 * x, 1.0 * y, 1.0 * size.width, 1.0 * size.height, 0, 1});
    api_.set_scissor(encoder, {static_cast<UInt>(step.scissor.x), static_cast<UInt>(step.scissor.y),
                               step.scissor.size.width, step.scissor.size.height});
    api_.set_vertex_bytes(encoder, &kQuadVertices[step.quad == Quad::Unit ? 0 : 16],
                          sizeof kQuadVertices / 2, kQuadSlot);
    for (const UniformRange range : {step.uniforms, step.push_constants}) {
      if (range.size == 0) continue;
      api_.set_vertex_buffer(encoder, bound.uniforms, range.offset, range.slot);
      api_.set_fragment_buffer(encoder, bound.uniforms, range.offset, range.slot);
    }
    for (const TextureInput& input : Draw{frame.plan, step}.inputs()) {
      api_.set_texture(
          encoder, input.image == FramePlan::kInput ? bound.input : texture_for(frame, step, input),
          input.slot);
      api_.set_sampler(encoder, samplers_[number_of(input.sampler)].get(), input.sampler_slot);
    }
    api_.draw(encoder, MTLPrimitiveTypeTriangleStrip, 0, 4);
  }

  const Device device_;
  const Api& api_ = device_.api;
  // Xcode sets these variables when it can capture a frame, or validates the calls.
  bool takes_labels_ =
      std::getenv("MTL_CAPTURE_ENABLED") != nullptr || std::getenv("MTL_DEBUG_LAYER") != nullptr;
  UInt output_format_;
  MetalTargets targets_;
  Object pass_;
  std::array<Object, kSamplerCount> samplers_;
  std::vector<FrameUniforms> uniforms_;
  std::array<Object, kMostFramesInFlight> timed_frames_;
  std::shared_ptr<void> last_read_;
};

}  // namespace

NewBackend create_backend_with(const Api& api, const MetalDevice& device) {
  if (device.device == nullptr) return error(Code::BadArgument, "a Metal chain needs an MTLDevice");
  return std::unique_ptr<Backend>(std::make_unique<MetalBackend>(api, device));
}

NewBackend create_backend(const MetalDevice& device) {
  ASSIGN_OR_RETURN(const Api api, Api::load());
  return create_backend_with(api, device);
}

}  // namespace halation::runtime::metal
