// Carries out frame plans on an immediate or a deferred context of Direct3D 11.
#include "runtime/d3d11/backend.hpp"

#include <cstring>
#include <span>

#include "runtime/d3d11/host_views.hpp"
#include "runtime/d3d11/state_guard.hpp"
#include "runtime/d3d11/timers.hpp"
#include "runtime/shared/direct3d/image_table.hpp"
#include "runtime/shared/samplers.hpp"

namespace halation::runtime::d3d11 {
namespace {

using direct3d::black_of;
using direct3d::TargetState;

// Direct3D will not have one texture bound for reading and for writing at the same time.
void unbind_textures(ID3D11DeviceContext& context) {
  const std::array<ID3D11ShaderResourceView*, limits::kBindings> none{};
  context.PSSetShaderResources(0, limits::kBindings, none.data());
}

class D3D11Backend final : public Backend, private direct3d::Builder {
 public:
  D3D11Backend(const loader::Services& services, Device device, bool restores_state)
      : device_(std::move(device)), restores_state_(restores_state), factory_{*this, services} {}

  DeviceTraits traits() const override { return device_.traits(); }

  Result<> start(const ChainDescription& chain) override {
    RETURN_IF_FAILED(direct3d::check_runnable(chain.target, device_.runnable_targets()));
    factory_.chain = &chain;
    ASSIGN_OR_RETURN(quads_, device_.make_quads());
    ASSIGN_OR_RETURN(rasterizer_, device_.make_rasterizer());
    ASSIGN_OR_RETURN(alpha_mask_, device_.make_alpha_mask());
    timers_.create(device_, chain.timed_programs);
    return {};
  }

  Result<std::shared_ptr<ProgramSet>> build(std::vector<FramePlan> samples,
                                            bool is_cached) override {
    return direct3d::Programs::build(factory_, std::move(samples.front()), is_cached);
  }

  Result<> swap_targets(Backend& other) override {
    auto* peer = dynamic_cast<D3D11Backend*>(&other);
    if (peer == nullptr || peer->device_.handle.Get() != device_.handle.Get())
      return error(Code::BadArgument, "the chains are on different devices");
    images_.swap_targets(peer->images_);
    return {};
  }

  std::vector<double> pass_times() override { return timers_.read(device_); }

  bool wind_down() override { return !optimizer_ || optimizer_->wind_down(); }

  // A lost device's objects must still be released, or the device itself would never be freed.
  void abandon() override {}

  Result<> accept_targets(const Frame& frame, const HostTargets& host) override {
    const auto* targets = std::get_if<D3D11Targets>(&host);
    if (targets == nullptr) return wrong_api();
    ASSIGN_OR_RETURN(host_, HostViews::of(device_, frame, *targets));
    return {};
  }

  Result<> draw(const FramePlan& plan, const std::shared_ptr<ProgramSet>& set,
                const HostTargets& /*targets*/) override {
    auto& programs = static_cast<direct3d::Programs&>(*set);
    RETURN_IF_FAILED(prepare_draws(plan, programs));
    RETURN_IF_FAILED(images_.update(plan, host_.input_format, frames_drawn_));
    RETURN_IF_FAILED(draw_steps(plan));
    ++frames_drawn_;
    programs.optimize(optimizer_);
    return {};
  }

 private:
  bool is_free_threaded() const override {
    return (device_->GetCreationFlags() & D3D11_CREATE_DEVICE_SINGLETHREADED) == 0;
  }
  // Direct3D 11's shaders serve every format and write mask.
  std::optional<TargetState> target_for(const FramePlan& /*plan*/,
                                        const Step& /*step*/) const override {
    return TargetState{};
  }
  direct3d::PipelineResult make_pipeline(const BindingMap& /*bindings*/,
                                         const loader::Bytecode& code,
                                         TargetState /*target*/) const override {
    return device_.make_shaders(code);
  }
  Result<bool> prepare_texture(const FramePlan& plan) override {
    return images_.prepare_texture(plan);
  }

  Result<> prepare_draws(const FramePlan& plan, direct3d::Programs& programs) {
    shaders_.clear();
    for (const Step& step : plan.steps) {
      if (step.kind != Step::Kind::Draw) continue;
      ASSIGN_OR_RETURN(const auto pipeline, programs.pipeline(plan, step));
      shaders_.push_back(static_cast<const Shaders*>(pipeline.get()));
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

  Result<> draw_steps(const FramePlan& plan) {
    ID3D11DeviceContext& context = *host_.context;
    std::optional<StateGuard> guard;
    if (restores_state_) guard.emplace(context, device_->GetFeatureLevel());
    set_fixed_state(context);
    Result<> drawn;
    auto shaders = shaders_.begin();
    for (const Step& step : plan.steps) {
      switch (step.kind) {
        case Step::Kind::Clear: clear(step); break;
        case Step::Kind::Draw: drawn = draw_quad(plan, step, **shaders++); break;
        case Step::Kind::CopyLayer: copy_layer(step); break;
        case Step::Kind::Mipmap: break;  // The planner supplies draws instead.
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

  void clear(const Step& step) {
    if (step.image == FramePlan::kOutput)
      return host_.context->ClearRenderTargetView(host_.output, black_of(step).data());
    for (const auto& level : images_[step.image].levels)
      host_.context->ClearRenderTargetView(level.target.Get(), black_of(step).data());
  }

  void copy_layer(const Step& step) {
    const auto box = direct3d::to_box<D3D11_BOX>(step.viewport);
    host_.context->CopySubresourceRegion(images_[step.image].texture.Get(), 0, 0, 0, 0,
                                         host_.input_texture, host_.input_subresource, &box);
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

  ID3D11ShaderResourceView* view_for(const Step& step, const TextureInput& input) {
    if (input.image == FramePlan::kInput) return host_.input;
    const Device::Image& image = images_[input.image];
    return (step.level > 0 ? image.levels[step.level - 1].view : image.view).Get();
  }

  Result<> draw_quad(const FramePlan& plan, const Step& step, const Shaders& shaders) {
    ID3D11DeviceContext& context = *host_.context;
    RETURN_IF_FAILED(set_constants(plan, step.uniforms));
    RETURN_IF_FAILED(set_constants(plan, step.push_constants));
    std::array<ID3D11ShaderResourceView*, limits::kBindings> views{};
    std::array<ID3D11SamplerState*, limits::kBindings> samplers{};
    unbind_textures(context);
    ID3D11RenderTargetView* const target =
        step.image == FramePlan::kOutput ? host_.output
                                         : images_[step.image].levels[step.level].target.Get();
    context.OMSetRenderTargets(1, &target, nullptr);
    context.OMSetBlendState(step.masks_alpha ? alpha_mask_.Get() : nullptr, nullptr, ~0U);
    for (const TextureInput& input :
         std::span(plan.inputs).subspan(step.first_input, step.input_count)) {
      views.at(input.slot) = view_for(step, input);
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
    context.Draw(4, 0);
    timers_.end_pass(context, step.program);
    return {};
  }

  Device device_;
  bool restores_state_;
  ComPtr<ID3D11Buffer> quads_;
  ComPtr<ID3D11RasterizerState> rasterizer_;
  ComPtr<ID3D11BlendState> alpha_mask_;
  std::map<std::pair<UINT, UINT>, ComPtr<ID3D11Buffer>> constants_;
  std::array<ComPtr<ID3D11SamplerState>, kSamplerCount> samplers_;
  // Direct3D 11 keeps an object alive for as long as the GPU needs it.
  direct3d::ImageTable<Device> images_{device_, /*frames_in_flight=*/0};
  Timers timers_;
  HostViews host_;
  std::vector<const Shaders*> shaders_;  // There is one for each draw of the frame.
  std::uint64_t frames_drawn_ = 0;
  direct3d::ProgramFactory factory_;
  std::optional<direct3d::BuildJob> optimizer_;  // It comes last, so that it ends first.
};

}  // namespace

Result<std::vector<AnyTarget>> runnable_targets(const D3D11Device& device) {
  ASSIGN_OR_RETURN(const Device opened, Device::of(device));
  return opened.runnable_targets();
}

Result<std::unique_ptr<Backend>> create_backend(const loader::Services& services,
                                                const D3D11Device& device) {
  ASSIGN_OR_RETURN(Device opened, Device::of(device));
  return std::unique_ptr<Backend>(
      std::make_unique<D3D11Backend>(services, std::move(opened), !device.no_state_restore));
}

}  // namespace halation::runtime::d3d11
