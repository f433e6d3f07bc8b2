// Carries out frame plans in the host's Direct3D 12 command list.
#include "runtime/d3d12/backend.hpp"

#include <cstring>
#include <span>

#include "core/alignment.hpp"
#include "runtime/d3d12/host_images.hpp"
#include "runtime/d3d12/timers.hpp"
#include "runtime/shared/direct3d/image_table.hpp"

namespace halation::runtime::d3d12 {
namespace {

using direct3d::black_of;
using direct3d::TargetState;
using Commands = ID3D12GraphicsCommandList;

constexpr UINT kLargestSamplerHeap = 2048;

// The resources of one frame in flight. They are reused once that frame has finished.
struct FrameSlot {
  Buffer uniforms;
  DescriptorHeap views;  // Both heaps have a descriptor for each of the plan's inputs.
  DescriptorHeap samplers;
  std::vector<std::shared_ptr<const direct3d::Pipeline>> pipelines;  // There is one for each draw.
  std::vector<ComPtr<ID3D12Resource>> kept_alive;
};

class D3D12Backend final : public Backend, private direct3d::Builder {
 public:
  D3D12Backend(const loader::Services& services, Device device, const D3D12Device& host)
      : device_(std::move(device)),
        images_(device_, host.frames_in_flight),
        slots_(host.frames_in_flight),
        host_{.output_format = static_cast<DXGI_FORMAT>(host.output_format)},
        factory_{*this, services} {}

  DeviceTraits traits() const override { return device_.traits(); }

  Result<> start(const ChainDescription& chain) override {
    RETURN_IF_FAILED(direct3d::check_runnable(chain.target, device_.runnable_targets()));
    factory_.chain = &chain;
    const std::size_t uniform_bytes =
        round_up(chain.uniform_bytes + 1, D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT);
    for (FrameSlot& slot : slots_) {
      ASSIGN_OR_RETURN(slot.uniforms, device_.make_buffer(D3D12_HEAP_TYPE_UPLOAD, uniform_bytes));
    }
    ASSIGN_OR_RETURN(quads_, device_.make_buffer(D3D12_HEAP_TYPE_UPLOAD, sizeof kQuadVertices));
    std::memcpy(quads_.mapped, kQuadVertices.data(), sizeof kQuadVertices);
    ASSIGN_OR_RETURN(target_heap_, device_.make_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1));
    timers_.create(device_, chain.timed_programs);
    return {};
  }

  Result<std::shared_ptr<ProgramSet>> build(std::vector<FramePlan> samples,
                                            bool is_cached) override {
    return direct3d::Programs::build(factory_, std::move(samples.front()), is_cached);
  }

  Result<> swap_targets(Backend& other) override {
    auto* peer = dynamic_cast<D3D12Backend*>(&other);
    if (peer == nullptr || peer->device_.handle.Get() != device_.handle.Get() ||
        peer->slots_.size() != slots_.size()) {
      return error(Code::BadArgument,
                   "the chains differ in their device or their frames in flight");
    }
    images_.swap_targets(peer->images_);
    return {};
  }

  std::vector<double> pass_times() override { return timers_.read(); }

  bool wind_down() override { return !optimizer_ || optimizer_->wind_down(); }

  // A removed device's objects must still be released, or no new device can be created.
  void abandon() override {}

  Result<> accept_targets(const Frame& frame, const HostTargets& host) override {
    const auto* targets = std::get_if<D3D12Targets>(&host);
    if (targets == nullptr) return wrong_api();
    RETURN_IF_FAILED(check(device_->GetDeviceRemovedReason(), "draw"));
    ASSIGN_OR_RETURN(host_, HostImages::of(device_, frame, *targets));
    return {};
  }

  Result<> draw(const FramePlan& plan, const std::shared_ptr<ProgramSet>& set,
                const HostTargets& /*targets*/) override {
    auto& programs = static_cast<direct3d::Programs&>(*set);
    FrameSlot& slot = slots_[frames_drawn_ % slots_.size()];
    // All that can fail comes first, so that a failure leaves the command list untouched.
    RETURN_IF_FAILED(prepare_slot(plan, programs, slot));
    RETURN_IF_FAILED(images_.update(plan, host_.input_format, frames_drawn_));
    std::memcpy(slot.uniforms.mapped, plan.uniform_bytes.data(), plan.uniform_bytes.size());
    record(plan, *host_.commands, slot);
    ++frames_drawn_;
    programs.optimize(optimizer_);
    return {};
  }

 private:
  bool is_free_threaded() const override { return true; }
  std::optional<TargetState> target_for(const FramePlan& plan, const Step& step) const override {
    if (step.image != FramePlan::kOutput)
      return TargetState{direct3d::to_dxgi(plan.images[step.image].format)};
    if (host_.output_format == DXGI_FORMAT_UNKNOWN) return std::nullopt;
    return TargetState{host_.output_format, step.masks_alpha};
  }
  direct3d::PipelineResult make_pipeline(const BindingMap& bindings, const loader::Bytecode& code,
                                         TargetState target) const override {
    return device_.make_pipeline(bindings, code, target);
  }
  Result<bool> prepare_texture(const FramePlan& plan) override {
    return images_.prepare_texture(plan);
  }

  Result<> prepare_slot(const FramePlan& plan, direct3d::Programs& programs, FrameSlot& slot) {
    slot.kept_alive.clear();
    slot.kept_alive.reserve(plan.images.size());
    slot.pipelines.clear();
    for (const Step& step : plan.steps) {
      if (step.kind != Step::Kind::Draw) continue;
      ASSIGN_OR_RETURN(slot.pipelines.emplace_back(), programs.pipeline(plan, step));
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

  void record(const FramePlan& plan, Commands& commands, FrameSlot& slot) {
    for (std::size_t i = FramePlan::kOutput + 1; i < plan.images.size(); ++i) {
      if (plan.images[i].role == PlannedImage::Role::Unused) continue;
      Device::Image& image = images_[i];
      if (image.upload) {
        copy_to(image, place_in_buffer(image.upload.Get(), image.footprint), nullptr);
        slot.kept_alive.push_back(std::move(image.upload));
      } else if (images_.is_layer(i)) {
        slot.kept_alive.push_back(image.texture);
      }
    }
    ID3D12DescriptorHeap* heaps[] = {slot.views.handle.Get(), slot.samplers.handle.Get()};
    commands.SetDescriptorHeaps(2, heaps);
    commands.IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    auto pipeline = slot.pipelines.begin();
    for (const Step& step : plan.steps) {
      switch (step.kind) {
        case Step::Kind::Clear: clear(plan, step); break;
        case Step::Kind::CopyLayer: copy_layer(step); break;
        case Step::Kind::Draw:
          bind(plan, step, static_cast<const Pipeline&>(**pipeline++), slot);
          draw_quad(step);
          break;
        case Step::Kind::Mipmap: break;  // The planner supplies draws instead.
      }
    }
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
    copy_to(images_[step.image], place_in_texture(host_.input, layer), &box);
    transition(*host_.commands, host_.input, layer, D3D12_RESOURCE_STATE_COPY_SOURCE, kReadable);
  }

  // Calls `use` with a view of one level, while that level can be drawn to. A command list copies
  // such a view when it is given one, so a single descriptor serves every draw.
  void with_target(std::uint32_t image, UINT level, const auto& use) {
    const bool is_output = image == FramePlan::kOutput;
    if (is_output && host_.output_view.ptr != 0) return use(host_.output_view);
    ID3D12Resource* const texture = is_output ? host_.output : images_[image].texture.Get();
    D3D12_RENDER_TARGET_VIEW_DESC view{is_output ? host_.output_format : images_[image].format,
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
    const Device::Image* const image = is_input ? nullptr : &images_[input.image];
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

  void draw_quad(const Step& step) {
    Commands& commands = *host_.commands;
    const D3D12_VERTEX_BUFFER_VIEW quad{
        quads_.resource->GetGPUVirtualAddress() + direct3d::offset_of(step.quad),
        4 * direct3d::kVertexBytes, direct3d::kVertexBytes};
    const auto viewport = direct3d::to_viewport<D3D12_VIEWPORT>(step.viewport);
    const RECT scissor = direct3d::to_rect(step.scissor);
    commands.IASetVertexBuffers(0, 1, &quad);
    commands.RSSetViewports(1, &viewport);
    commands.RSSetScissorRects(1, &scissor);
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
  }

  Device device_;
  Buffer quads_;
  DescriptorHeap target_heap_;
  direct3d::ImageTable<Device> images_;
  Timers timers_;
  std::vector<FrameSlot> slots_;
  std::uint64_t frames_drawn_ = 0;
  HostImages host_;
  direct3d::ProgramFactory factory_;
  std::optional<direct3d::BuildJob> optimizer_;  // It comes last, so that it ends first.
};

}  // namespace

Result<std::vector<AnyTarget>> runnable_targets(const D3D12Device& device) {
  ASSIGN_OR_RETURN(const Device opened, Device::of(device));
  return opened.runnable_targets();
}

Result<std::unique_ptr<Backend>> create_backend(const loader::Services& services,
                                                const D3D12Device& device) {
  RETURN_IF_FAILED(check_frames_in_flight(device.frames_in_flight));
  ASSIGN_OR_RETURN(Device opened, Device::of(device));
  return std::unique_ptr<Backend>(
      std::make_unique<D3D12Backend>(services, std::move(opened), device));
}

}  // namespace halation::runtime::d3d12
