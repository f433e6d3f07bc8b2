// Carries out frame plans on an immediate or a deferred context of Direct3D 11.
#include "runtime/d3d11/backend.hpp"

#include <cstring>
#include <map>

#include "core/limits.hpp"
#include "runtime/d3d11/host_views.hpp"
#include "runtime/d3d11/state_guard.hpp"
#include "runtime/d3d11/timers.hpp"
#include "runtime/device/image_table.hpp"
#include "runtime/device/samplers.hpp"

namespace halation::runtime::d3d11 {
namespace {

using direct3d::black_of;

// Direct3D will not have one texture bound for reading and for writing at the same time.
void unbind_textures(ID3D11DeviceContext& context) {
  const std::array<ID3D11ShaderResourceView*, limits::kBindings> none{};
  context.PSSetShaderResources(0, limits::kBindings, none.data());
}

class D3D11Backend final : public Backend {
 public:
  D3D11Backend(Device device, bool restores_state)
      : device_(std::move(device)), restores_state_(restores_state) {}

  DeviceTraits traits() const override { return device_.traits(); }
  std::vector<AnyTarget> runnable_targets() const override { return device_.runnable_targets(); }
  std::uint32_t layer_format() const override {
    return static_cast<std::uint32_t>(host_.input_format);
  }
  const void* host_device() const override { return device_.handle.Get(); }
  bool is_free_threaded() const override {
    return (device_->GetCreationFlags() & D3D11_CREATE_DEVICE_SINGLETHREADED) == 0;
  }
  Compiling compiling() const override {
    return is_free_threaded() ? Compiling::Unobservable : Compiling::OnDrawingThread;
  }
  std::vector<double> pass_times() override { return timers_.read(device_); }
  std::optional<Milliseconds> frame_time(std::uint32_t timer) override {
    // A host that records on a deferred context may use the immediate one on another thread.
    if (!is_immediate_) return std::nullopt;
    return frame_timers_.at(timer).poll(device_);
  }

  Result<PendingImage> begin_read(const Handle& handle) override {
    if (!is_immediate_)
      return error(Code::Unsupported, "a frame on a deferred context cannot be read");
    const auto& image = *static_cast<Device::Image*>(handle.get());
    ASSIGN_OR_RETURN(const auto copy, device_.make_staging_texture(*image.texture.Get()));
    host_.context->CopyResource(copy.Get(), image.texture.Get());
    return PendingImage([copy, context = ComPtr<ID3D11DeviceContext>(host_.context),
                         size = image.description.size]() -> Result<Image> {
      D3D11_MAPPED_SUBRESOURCE mapped{};
      RETURN_IF_FAILED(
          check(context->Map(copy.Get(), 0, D3D11_MAP_READ, 0, &mapped), "read an image"));
      Image pixels =
          image_of_rows(static_cast<const std::uint8_t*>(mapped.pData), mapped.RowPitch, size);
      context->Unmap(copy.Get(), 0);
      return pixels;
    });
  }

  bool takes_labels() const override { return takes_labels_; }
  void label_image(const Handle& image, const std::string& label) override {
    direct3d::set_label(static_cast<Device::Image*>(image.get())->texture, label);
  }
  void label_pipeline(const Handle& pipeline, const std::string& label) override {
    direct3d::set_label(static_cast<Shaders*>(pipeline.get())->vertex, label);
    direct3d::set_label(static_cast<Shaders*>(pipeline.get())->pixel, label);
  }

  Result<Handle> make_image(const ImageRequest& request) override {
    ASSIGN_OR_RETURN(
        Device::Image made,
        device_.make_image(request.description, direct3d::format_of(request), request.pixels));
    return Handle(std::make_shared<Device::Image>(std::move(made)));
  }

  // Direct3D 11's shaders serve every format and write mask.
  Result<Handle> make_pipeline(const PipelineRequest& request) override {
    RETURN_IF_FAILED(direct3d::check_bindings(request.program.bindings()));
    return device_.make_shaders(*request.bytecode);
  }

  Result<> accept_targets(const Frame& frame, const HostTargets& host) override {
    ASSIGN_OR_RETURN(const auto targets, host.as<D3D11Targets>());
    ASSIGN_OR_RETURN(host_, HostViews::of(device_, frame, targets));
    return {};
  }

  Result<> record(const Recording& frame) override {
    if (!alpha_mask_) {
      ASSIGN_OR_RETURN(quads_, device_.make_quads());
      ASSIGN_OR_RETURN(rasterizer_, device_.make_rasterizer());
      ASSIGN_OR_RETURN(alpha_mask_, device_.make_alpha_mask());
    }
    timers_.create(device_, frame.timed_programs);
    RETURN_IF_FAILED(prepare_draws(frame.plan));
    is_immediate_ = host_.context->GetType() == D3D11_DEVICE_CONTEXT_IMMEDIATE;
    // A frame should have only one disjoint query, and the passes' timers have their own.
    if (!frame.frame_timer || frame.timed_programs > 0) return draw_steps(frame);
    Timers& timer = frame_timers_.at(*frame.frame_timer);
    timer.create(device_, 1);
    timer.begin_pass(*host_.context, 0);
    const Result<> drawn = draw_steps(frame);
    timer.end_pass(*host_.context, 0);
    timer.end_frame(*host_.context);
    return drawn;
  }

 private:
  Result<> prepare_draws(const FramePlan& plan) {
    for (const Step& step : plan.steps) {
      for (const UniformRange range : {step.uniforms, step.push_constants}) {
        if (range.size == 0 || constants_.contains(key_of(range))) continue;
        ASSIGN_OR_RETURN(auto buffer, device_.make_constant_buffer(range.size));
        constants_[key_of(range)] = std::move(buffer);
      }
    }
    for (const TextureInput& input : plan.inputs) {
      ComPtr<ID3D11SamplerState>& sampler = samplers_[number_of(input.sampler)];
      if (sampler) continue;
      const auto description = direct3d::describe_sampler<D3D11_SAMPLER_DESC>(input.sampler);
      RETURN_IF_FAILED(
          check(device_->CreateSamplerState(&description, &sampler), "create a sampler"));
    }
    return {};
  }

  Result<> draw_steps(const Recording& frame) {
    ID3D11DeviceContext& context = *host_.context;
    std::optional<StateGuard> guard;
    if (restores_state_) guard.emplace(context, device_->GetFeatureLevel());
    set_fixed_state(context);
    Result<> drawn;
    auto shaders = frame.pipelines.begin();
    for (const Step& step : frame.plan.steps) {
      switch (step.kind) {
        case Step::Kind::Clear: clear(frame, step); break;
        case Step::Kind::Draw:
          drawn = draw_quad(frame, step, *static_cast<const Shaders*>((shaders++)->get()));
          break;
        case Step::Kind::CopyLayer: copy_layer(frame, step); break;
        case Step::Kind::Mipmap: break;  // The graph has draws instead.
      }
      if (!drawn) break;
    }
    timers_.end_frame(context);
    unbind_textures(context);
    context.OMSetRenderTargets(0, nullptr, nullptr);
    return drawn;
  }

  void set_fixed_state(ID3D11DeviceContext& context) const {
    context.SetPredication(nullptr, FALSE);
    context.IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    context.HSSetShader(nullptr, nullptr, 0);
    context.DSSetShader(nullptr, nullptr, 0);
    context.GSSetShader(nullptr, nullptr, 0);
    context.RSSetState(rasterizer_.Get());
  }

  void clear(const Recording& frame, const Step& step) {
    if (step.image == FramePlan::kOutput)
      return host_.context->ClearRenderTargetView(host_.output, black_of(step).data());
    for (const auto& level : frame.images.get<Device::Image>(step.image).levels)
      host_.context->ClearRenderTargetView(level.target.Get(), black_of(step).data());
  }

  void copy_layer(const Recording& frame, const Step& step) {
    const auto box = direct3d::to_box<D3D11_BOX>(step.viewport);
    host_.context->CopySubresourceRegion(frame.images.get<Device::Image>(step.image).texture.Get(),
                                         0, 0, 0, 0, host_.input_texture, host_.input_subresource,
                                         &box);
  }

  // Draws share a buffer for each slot and size, since discarding gives each of them fresh memory.
  static std::pair<UINT, UINT> key_of(UniformRange range) { return {range.slot, range.size}; }

  Result<> set_constants(const FramePlan& plan, UniformRange range) {
    if (range.size == 0) return {};
    ID3D11Buffer* const buffer = constants_.at(key_of(range)).Get();
    D3D11_MAPPED_SUBRESOURCE mapped{};
    RETURN_IF_FAILED(check(host_.context->Map(buffer, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped),
                           "write uniforms"));
    std::memcpy(mapped.pData, &plan.uniform_bytes[range.offset], range.size);
    host_.context->Unmap(buffer, 0);
    host_.context->VSSetConstantBuffers(range.slot, 1, &buffer);
    host_.context->PSSetConstantBuffers(range.slot, 1, &buffer);
    return {};
  }

  ID3D11ShaderResourceView* view_for(const Recording& frame, const Step& step,
                                     const TextureInput& input) {
    if (input.image == FramePlan::kInput) return host_.input;
    const Device::Image& image = frame.images.get<Device::Image>(input.image);
    return (step.level > 0 ? image.levels[step.level - 1].view : image.view).Get();
  }

  Result<> draw_quad(const Recording& frame, const Step& step, const Shaders& shaders) {
    const FramePlan& plan = frame.plan;
    ID3D11DeviceContext& context = *host_.context;
    RETURN_IF_FAILED(set_constants(plan, step.uniforms));
    RETURN_IF_FAILED(set_constants(plan, step.push_constants));
    std::array<ID3D11ShaderResourceView*, limits::kBindings> views{};
    std::array<ID3D11SamplerState*, limits::kBindings> samplers{};
    unbind_textures(context);
    ID3D11RenderTargetView* const target =
        step.image == FramePlan::kOutput
            ? host_.output
            : frame.images.get<Device::Image>(step.image).levels[step.level].target.Get();
    context.OMSetRenderTargets(1, &target, nullptr);
    context.OMSetBlendState(step.masks_alpha ? alpha_mask_.Get() : nullptr, nullptr, ~0U);
    for (const TextureInput& input : Draw{plan, step}.inputs()) {
      views.at(input.slot) = view_for(frame, step, input);
      samplers.at(input.sampler_slot) = samplers_[number_of(input.sampler)].Get();
    }
    context.PSSetShaderResources(0, limits::kBindings, views.data());
    context.PSSetSamplers(0, limits::kBindings, samplers.data());

    const UINT offset = direct3d::offset_of(step.quad);
    context.IASetVertexBuffers(0, 1, quads_.GetAddressOf(), &direct3d::kVertexBytes, &offset);
    context.IASetInputLayout(shaders.layout.Get());
    context.VSSetShader(shaders.vertex.Get(), nullptr, 0);
    context.PSSetShader(shaders.pixel.Get(), nullptr, 0);
    const auto viewport = direct3d::to_viewport<D3D11_VIEWPORT>(step.viewport);
    context.RSSetViewports(1, &viewport);

    timers_.begin_pass(context, step.program);
    if (step.scissor.size == size_of_level(plan.images[step.image].size, step.level))
      context.ClearRenderTargetView(target, black_of(step).data());
    const std::string* label = frame.label_of(step);
    const auto events =
        direct3d::query<ID3DUserDefinedAnnotation>(label != nullptr ? &context : nullptr);
    if (events) events->BeginEvent(direct3d::event_label(*label).data());
    context.Draw(4, 0);
    if (events) events->EndEvent();
    timers_.end_pass(context, step.program);
    return {};
  }

  Device device_;
  bool restores_state_;
  bool takes_labels_ = (device_->GetCreationFlags() & D3D11_CREATE_DEVICE_DEBUG) != 0 ||
                       direct3d::is_debugger_attached();
  ComPtr<ID3D11Buffer> quads_;
  ComPtr<ID3D11RasterizerState> rasterizer_;
  ComPtr<ID3D11BlendState> alpha_mask_;
  std::map<std::pair<UINT, UINT>, ComPtr<ID3D11Buffer>> constants_;
  std::array<ComPtr<ID3D11SamplerState>, kSamplerCount> samplers_;
  Timers timers_;
  std::array<Timers, kMostFramesInFlight> frame_timers_;  // Each takes a frame for its one pass.
  bool is_immediate_ = false;
  HostViews host_;
};

}  // namespace

NewBackend create_backend(const D3D11Device& device) {
  ASSIGN_OR_RETURN(Device opened, Device::of(device));
  return std::unique_ptr<Backend>(
      std::make_unique<D3D11Backend>(std::move(opened), !device.no_state_restore));
}

}  // namespace halation::runtime::d3d11
