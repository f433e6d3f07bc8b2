// Carries out frame plans in the host's Direct3D 12 command list.
#include "runtime/d3d12/backend.hpp"

#include <cstring>
#include <cwchar>

#include "core/alignment.hpp"
#include "runtime/d3d12/host_images.hpp"
#include "runtime/d3d12/timers.hpp"
#include "runtime/device/image_table.hpp"

namespace halation::runtime::d3d12 {
namespace {

using direct3d::black_of;
using Commands = ID3D12GraphicsCommandList;

constexpr UINT kLargestSamplerHeap = 2048;

// The resources of one frame in flight. They are reused once that frame has finished.
struct FrameSlot {
  Buffer uniforms;
  std::size_t uniform_bytes = 0;
  DescriptorHeap views;  // Both heaps have a descriptor for each of the plan's inputs.
  DescriptorHeap samplers;
  std::vector<ComPtr<ID3D12Resource>> uploads;
};

class D3D12Backend final : public Backend {
 public:
  D3D12Backend(Device device, const D3D12Device& host)
      : device_(std::move(device)),
        slots_(host.frames_in_flight),
        host_{.output_format = static_cast<DXGI_FORMAT>(host.output_format)} {}

  DeviceTraits traits() const override { return device_.traits(); }
  std::vector<AnyTarget> runnable_targets() const override { return device_.runnable_targets(); }
  std::uint32_t layer_format() const override {
    return static_cast<std::uint32_t>(host_.input_format);
  }
  const void* host_device() const override { return device_.handle.Get(); }
  std::uint32_t frames_in_flight() const override {
    return static_cast<std::uint32_t>(slots_.size());
  }
  bool is_free_threaded() const override { return true; }
  std::vector<double> pass_times() override { return timers_.read(); }
  std::optional<Milliseconds> frame_time(std::uint32_t timer) override {
    return frame_timers_.time_of(timer);
  }

  Result<PendingImage> begin_read(const Handle& handle) override {
    const auto& image = *static_cast<Device::Image*>(handle.get());
    ASSIGN_OR_RETURN(const Download download, device_.make_download(*image.texture.Get()));
    PendingImage pending = [download, size = image.description.size]() -> Result<Image> {
      Image pixels;
      RETURN_IF_FAILED(download.read([&](const std::uint8_t* rows, std::size_t pitch) {
        pixels = image_of_rows(rows, pitch, size);
      }));
      return pixels;
    };
    download.record(*host_.commands, image.texture.Get(), kReadable);
    return pending;
  }

  bool takes_labels() const override { return takes_labels_; }
  void label_image(const Handle& image, const std::string& label) override {
    direct3d::set_label(static_cast<Device::Image*>(image.get())->texture, label);
  }
  void label_pipeline(const Handle& pipeline, const std::string& label) override {
    direct3d::set_label(static_cast<Pipeline*>(pipeline.get())->state, label);
  }

  Result<Handle> make_image(const ImageRequest& request) override {
    ASSIGN_OR_RETURN(
        Device::Image made,
        device_.make_image(request.description, direct3d::format_of(request), request.pixels));
    return Handle(std::make_shared<Device::Image>(std::move(made)));
  }

  std::optional<PipelineState> state_for(Draw draw) const override {
    const DXGI_FORMAT format = draw.step.image == FramePlan::kOutput
                                   ? host_.output_format
                                   : direct3d::to_dxgi(draw.plan.images[draw.step.image].format);
    if (format == DXGI_FORMAT_UNKNOWN) return std::nullopt;
    return PipelineState{static_cast<std::uint32_t>(format), draw.step.masks_alpha};
  }

  Result<Handle> make_pipeline(const PipelineRequest& request) override {
    const BindingMap bindings = request.program.bindings();
    RETURN_IF_FAILED(direct3d::check_bindings(bindings));
    return device_.make_pipeline(bindings, *request.bytecode, request.state);
  }

  Result<> accept_targets(const Frame& frame, const HostTargets& host) override {
    ASSIGN_OR_RETURN(const auto targets, host.as<D3D12Targets>());
    RETURN_IF_FAILED(check(device_->GetDeviceRemovedReason(), "draw"));
    ASSIGN_OR_RETURN(host_, HostImages::of(device_, frame, targets));
    return {};
  }

  Result<> record(const Recording& frame) override {
    FrameSlot& slot = slots_[frame.slot];
    // All that can fail comes first, so that a failure leaves the command list untouched.
    if (!target_heap_.handle) {
      ASSIGN_OR_RETURN(quads_, device_.make_buffer(D3D12_HEAP_TYPE_UPLOAD, sizeof kQuadVertices));
      std::memcpy(quads_.mapped, kQuadVertices.data(), sizeof kQuadVertices);
      ASSIGN_OR_RETURN(target_heap_, device_.make_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1));
    }
    timers_.create(device_, frame.timed_programs);
    if (frame.frame_timer) frame_timers_.create(device_, kMostFramesInFlight);
    RETURN_IF_FAILED(prepare_slot(frame.plan, slot));
    std::ranges::copy(frame.plan.uniform_bytes, slot.uniforms.mapped);
    images_ = &frame.images;
    record_steps(frame, *host_.commands, slot);
    return {};
  }

 private:
  Device::Image& image_at(std::size_t number) const { return images_->get<Device::Image>(number); }

  Result<> prepare_slot(const FramePlan& plan, FrameSlot& slot) {
    slot.uploads.clear();
    slot.uploads.reserve(plan.textures.size());
    const std::size_t bytes =
        round_up(plan.uniform_bytes.size() + 1, D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT);
    if (slot.uniform_bytes < bytes) {
      ASSIGN_OR_RETURN(slot.uniforms, device_.make_buffer(D3D12_HEAP_TYPE_UPLOAD, bytes));
      slot.uniform_bytes = bytes;
    }
    const UINT count = std::max(static_cast<UINT>(plan.inputs.size()), 1U);
    if (count <= slot.samplers.size) return {};
    if (count > kLargestSamplerHeap) {
      return error(Code::Limit, "the frame binds {} textures, and Direct3D 12's limit is {}", count,
                   kLargestSamplerHeap);
    }
    ASSIGN_OR_RETURN(slot.views, device_.make_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, count));
    ASSIGN_OR_RETURN(slot.samplers, device_.make_heap(D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, count));
    return {};
  }

  void record_steps(const Recording& frame, Commands& commands, FrameSlot& slot) {
    const FramePlan& plan = frame.plan;
    for (std::size_t number = 0; number < plan.images.size(); ++number) {
      if (plan.images[number].role != PlannedImage::Role::Texture) continue;
      Device::Image& texture = image_at(number);
      if (!texture.upload) continue;
      copy_to(texture, place_in_buffer(texture.upload.Get(), texture.footprint), nullptr);
      slot.uploads.push_back(std::move(texture.upload));
    }
    ID3D12DescriptorHeap* heaps[] = {slot.views.handle.Get(), slot.samplers.handle.Get()};
    commands.SetDescriptorHeaps(2, heaps);
    commands.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    if (frame.frame_timer) frame_timers_.begin_pass(commands, *frame.frame_timer);
    auto pipeline = frame.pipelines.begin();
    for (const Step& step : plan.steps) {
      switch (step.kind) {
        case Step::Kind::Clear: clear(plan, step); break;
        case Step::Kind::CopyLayer: copy_layer(step); break;
        case Step::Kind::Draw:
          bind(plan, step, *static_cast<const Pipeline*>((pipeline++)->get()), slot);
          draw_quad(step, frame.label_of(step));
          break;
        case Step::Kind::Mipmap: break;  // The graph has draws instead.
      }
    }
    if (frame.frame_timer) frame_timers_.end_pass(commands, *frame.frame_timer);
  }

  void copy_to(const Device::Image& image, const D3D12_TEXTURE_COPY_LOCATION& source,
               const D3D12_BOX* box) const {
    ID3D12Resource* const texture = image.texture.Get();
    const D3D12_TEXTURE_COPY_LOCATION first_level = place_in_texture(texture, 0);
    transition(*host_.commands, texture, 0, kReadable, D3D12_RESOURCE_STATE_COPY_DEST);
    host_.commands->CopyTextureRegion(&first_level, 0, 0, 0, &source, box);
    transition(*host_.commands, texture, 0, D3D12_RESOURCE_STATE_COPY_DEST, kReadable);
  }

  void copy_layer(const Step& step) {
    const auto box = direct3d::to_box<D3D12_BOX>(step.viewport);
    const UINT layer = host_.input_subresource;
    transition(*host_.commands, host_.input, layer, kReadable, D3D12_RESOURCE_STATE_COPY_SOURCE);
    copy_to(image_at(step.image), place_in_texture(host_.input, layer), &box);
    transition(*host_.commands, host_.input, layer, D3D12_RESOURCE_STATE_COPY_SOURCE, kReadable);
  }

  // Calls `use` with a view of one level, while that level can be drawn to. A command list copies
  // such a view when it is given one, so a single descriptor serves every draw.
  void with_target(std::uint32_t image, UINT level, const auto& use) {
    const bool is_output = image == FramePlan::kOutput;
    if (is_output && host_.output_view.ptr != 0) return use(host_.output_view);
    ID3D12Resource* const texture = is_output ? host_.output : image_at(image).texture.Get();
    D3D12_RENDER_TARGET_VIEW_DESC view{is_output ? host_.output_format : image_at(image).format,
                                       D3D12_RTV_DIMENSION_TEXTURE2D};
    view.Texture2D = {level, 0};
    device_->CreateRenderTargetView(texture, &view, target_heap_.for_writing(0));
    if (is_output) return use(target_heap_.for_writing(0));
    transition(*host_.commands, texture, level, kReadable, D3D12_RESOURCE_STATE_RENDER_TARGET);
    use(target_heap_.for_writing(0));
    transition(*host_.commands, texture, level, D3D12_RESOURCE_STATE_RENDER_TARGET, kReadable);
  }

  void clear(const FramePlan& plan, const Step& step) {
    for (UINT level = 0; level < plan.images[step.image].levels; ++level) {
      with_target(step.image, level, [&](D3D12_CPU_DESCRIPTOR_HANDLE target) {
        host_.commands->ClearRenderTargetView(target, black_of(step).data(), 0, nullptr);
      });
    }
  }

  void write_view(const Step& step, const TextureInput& input, D3D12_CPU_DESCRIPTOR_HANDLE place) {
    const bool is_input = input.image == FramePlan::kInput;
    if (is_input && host_.input_view.ptr != 0) {
      return device_->CopyDescriptorsSimple(1, place, host_.input_view,
                                            D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV);
    }
    const Device::Image* const image = is_input ? nullptr : &image_at(input.image);
    D3D12_SHADER_RESOURCE_VIEW_DESC view{is_input ? host_.input_format : image->format,
                                         D3D12_SRV_DIMENSION_TEXTURE2D,
                                         D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
    view.Texture2D = {.MostDetailedMip = step.level > 0 ? step.level - 1 : 0,
                      .MipLevels = is_input || step.level > 0 ? 1 : image->description.levels};
    device_->CreateShaderResourceView(is_input ? host_.input : image->texture.Get(), &view, place);
  }

  void bind(const FramePlan& plan, const Step& step, const Pipeline& pipeline,
            const FrameSlot& slot) {
    Commands& commands = *host_.commands;
    commands.SetGraphicsRootSignature(pipeline.signature.Get());
    commands.SetPipelineState(pipeline.state.Get());
    // A block that the program lacks has the offset 0, which leaves no root argument unset.
    const D3D12_GPU_VIRTUAL_ADDRESS uniforms = slot.uniforms.resource->GetGPUVirtualAddress();
    commands.SetGraphicsRootConstantBufferView(0, uniforms + step.uniforms.offset);
    commands.SetGraphicsRootConstantBufferView(1, uniforms + step.push_constants.offset);
    if (step.input_count == 0) return;
    for (UINT i = step.first_input; i < step.first_input + step.input_count; ++i) {
      write_view(step, plan.inputs[i], slot.views.for_writing(i));
      const auto sampler = direct3d::describe_sampler<D3D12_SAMPLER_DESC>(plan.inputs[i].sampler);
      device_->CreateSampler(&sampler, slot.samplers.for_writing(i));
    }
    commands.SetGraphicsRootDescriptorTable(Pipeline::kViewTable,
                                            slot.views.for_shaders(step.first_input));
    commands.SetGraphicsRootDescriptorTable(Pipeline::kSamplerTable,
                                            slot.samplers.for_shaders(step.first_input));
  }

  void draw_quad(const Step& step, const std::string* label) {
    Commands& commands = *host_.commands;
    const D3D12_VERTEX_BUFFER_VIEW quad{
        quads_.resource->GetGPUVirtualAddress() + direct3d::offset_of(step.quad),
        4 * direct3d::kVertexBytes, direct3d::kVertexBytes};
    const auto viewport = direct3d::to_viewport<D3D12_VIEWPORT>(step.viewport);
    const RECT scissor = direct3d::to_rect(step.scissor);
    commands.IASetVertexBuffers(0, 1, &quad);
    commands.RSSetViewports(1, &viewport);
    commands.RSSetScissorRects(1, &scissor);
    if (label != nullptr) {
      constexpr UINT kWideText = 0;
      const direct3d::EventLabel text = direct3d::event_label(*label);
      commands.BeginEvent(kWideText, text.data(),
                          static_cast<UINT>((std::wcslen(text.data()) + 1) * sizeof(wchar_t)));
    }
    timers_.begin_pass(commands, step.program);
    with_target(step.image, step.level, [&](D3D12_CPU_DESCRIPTOR_HANDLE target) {
      // Hardware has a faster way to clear a whole image, which a rectangle may rule out.
      const bool is_output = step.image == FramePlan::kOutput;
      commands.ClearRenderTargetView(target, black_of(step).data(), is_output ? 1 : 0,
                                     is_output ? &scissor : nullptr);
      commands.OMSetRenderTargets(1, &target, FALSE, nullptr);
      commands.DrawInstanced(4, 1, 0, 0);
    });
    timers_.end_pass(commands, step.program);
    if (label != nullptr) commands.EndEvent();
  }

  Device device_;
  // The debug layer warns of events that come from no tool of PIX, so it turns on no labels.
  bool takes_labels_ = direct3d::is_debugger_attached();
  Buffer quads_;
  DescriptorHeap target_heap_;
  Timers timers_;
  Timers frame_timers_;  // Each of its "passes" is a whole frame.
  std::vector<FrameSlot> slots_;
  HostImages host_;
  const ImageTable* images_ = nullptr;  // These are the images of the frame that is being recorded.
};

}  // namespace

NewBackend create_backend(const D3D12Device& device) {
  RETURN_IF_FAILED(check_frames_in_flight(device.frames_in_flight));
  ASSIGN_OR_RETURN(Device opened, Device::of(device));
  return std::unique_ptr<Backend>(std::make_unique<D3D12Backend>(std::move(opened), device));
}

}  // namespace halation::runtime::d3d12
