#include "runtime/chain_state.hpp"

#include <algorithm>

#include "loader/parameters.hpp"
#include "loader/textures.hpp"
#include "runtime/converter.hpp"
#include "runtime/d3d11/backend.hpp"
#include "runtime/d3d12/backend.hpp"
#include "runtime/gl/backend.hpp"
#include "runtime/vulkan/backend.hpp"

namespace halation::runtime {
namespace {

constexpr std::uint32_t kLargestAlignment = 4096;

Result<std::unique_ptr<Backend>> create_backend(const Context& context, const HostDevice& device) {
  const loader::Services& services = loader::Services::of(context);
  if (const auto* host = std::get_if<VulkanDevice>(&device))
    return vulkan::create_backend(services, *host);
  if (const auto* host = std::get_if<GlDevice>(&device)) return gl::create_backend(services, *host);
  if (const auto* host = std::get_if<D3D11Device>(&device))
    return d3d11::create_backend(services, *host);
  if (const auto* host = std::get_if<D3D12Device>(&device))
    return d3d12::create_backend(services, *host);
  if (std::get<DeviceTraits>(device).uniform_alignment <= kLargestAlignment) return {};
  return error(Code::BadArgument, "the uniform alignment may be at most {}", kLargestAlignment);
}

Result<Chain::Compiled> with_images(const Context& context, Chain::Compiled compiled) {
  if (compiled->images.size() == compiled->preset.textures.size()) return compiled;
  auto copy = std::make_shared<CompiledPreset<AnyTarget>>(*compiled);
  ASSIGN_OR_RETURN(copy->images, loader::decode_textures(context, compiled->preset));
  return Chain::Compiled(std::move(copy));
}

Result<> check_texture_sizes(const CompiledPreset<AnyTarget>& compiled, std::uint32_t largest) {
  for (std::size_t i = 0; i < compiled.images.size(); ++i) {
    const Size size = compiled.images[i]->size;
    if (std::max(size.width, size.height) <= largest) continue;
    return in_file(compiled.preset.textures[i].path,
                   error(Code::Limit, "the texture is {}x{}; the device's limit is {} a side",
                         size.width, size.height, largest));
  }
  return {};
}

}  // namespace

Result<> check_device(const Context& context, const HostDevice& device) {
  RETURN_IF_FAILED(create_backend(context, device));
  return {};
}

Result<std::unique_ptr<ChainState>> ChainState::create(const Context& context,
                                                       Chain::Compiled compiled,
                                                       const HostDevice& device,
                                                       const ChainOptions& options) {
  return catching([&]() -> Result<std::unique_ptr<ChainState>> {
    ASSIGN_OR_RETURN(auto made, create_backend(context, device));
    if (!compiled || compiled->passes.empty() ||
        compiled->passes.size() != compiled->preset.passes.size()) {
      return error(Code::BadArgument, "a chain needs a compiled preset");
    }
    const DeviceTraits traits = made ? made->traits() : std::get<DeviceTraits>(device);
    ASSIGN_OR_RETURN(compiled, with_images(context, std::move(compiled)));
    RETURN_IF_FAILED(check_texture_sizes(*compiled, traits.largest_side));
    auto state = std::make_unique<ChainState>(context, std::move(compiled), traits, options,
                                              std::move(made));
    if (state->backend) RETURN_IF_FAILED(state->backend->start(state->description));
    RETURN_IF_FAILED(state->baker.start());
    return state;
  });
}

ChainState::ChainState(const Context& context, Chain::Compiled compiled, DeviceTraits device,
                       ChainOptions options, std::unique_ptr<Backend> made)
    : planner(std::move(compiled), std::move(device), options),
      description(planner.describe()),
      backend(std::move(made)),
      settings(planner.compiled()),
      baker(context, planner, settings, backend.get(), options),
      values(settings.values.begin(), settings.values.end()),
      active_passes(settings.active_passes),
      context_(context) {
  const std::vector<Parameter>& parameters = planner.compiled().preset.parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    parameter_indices_.emplace(parameters[i].name, i);
}

Result<std::size_t> ChainState::find_parameter(std::string_view name) const {
  const auto found = parameter_indices_.find(name);
  if (found != parameter_indices_.end()) return found->second;
  return loader::unknown_parameter(planner.compiled().preset, name);
}

// Other threads may set values at any time, so each frame works from a copy.
void ChainState::read_settings() {
  for (std::size_t i = 0; i < values.size(); ++i)
    settings.values[i] = values[i].load(std::memory_order_relaxed);
  settings.active_passes = active_passes;
  settings.is_menu_open = is_menu_open;
}

Result<> ChainState::prepare(Wait wait) {
  read_settings();
  return catching([&] { return baker.prepare(wait); });
}

Result<> ChainState::load_converter() {
  const CompiledPreset<AnyTarget>& compiled = planner.compiled();
  const auto converter = compile_converter(context_, compiled.target);
  const Result<> used = converter ? planner.use_converter(*converter) : converter.error();
  return used ? used : in_file(compiled.preset.path, used.error());
}

Result<ChainState::PlannedFrame> ChainState::plan_with_bake(const Frame& frame) {
  read_settings();
  if (planner.lacks_converter(frame, settings)) RETURN_IF_FAILED(load_converter());
  // A build without the compiler still draws the frame, with the rougher average.
  if (planner.lacks_box_filter(frame) && !std::exchange(has_sought_box_filter_, true))
    static_cast<void>(load_converter());
  ASSIGN_OR_RETURN(const Bake* bake, baker.bake_for(frame));
  planner.use(bake->passes);
  ASSIGN_OR_RETURN(FramePlan* const plan, planner.plan(frame, baker.settings_for(*bake)));
  return PlannedFrame{plan, bake};
}

Result<FramePlan*> ChainState::plan(const Frame& frame) {
  if (backend)
    return error(Code::BadArgument, "a chain that draws by itself keeps its plans to itself");
  return catching([&]() -> Result<FramePlan*> {
    ASSIGN_OR_RETURN(const PlannedFrame planned, plan_with_bake(frame));
    return planned.plan;
  });
}

Result<bool> ChainState::draw(const Frame& frame, const HostTargets& targets) {
  if (!backend) return wrong_api();
  bool is_planned = false;
  auto drawn = catching([&]() -> Result<bool> {
    RETURN_IF_FAILED(backend->accept_targets(frame, targets));
    ASSIGN_OR_RETURN(const PlannedFrame planned, plan_with_bake(frame));
    is_planned = true;
    if (planned.plan->steps.empty()) return false;
    RETURN_IF_FAILED(backend->draw(*planned.plan, planned.bake->programs, targets));
    return true;
  });
  if (drawn) return drawn;
  planner.forget_input();
  if (is_planned || is_system_fault(drawn.error())) planner.forget_images();
  // Each retry has one more pass unbaked, so they come to an end.
  return is_planned && baker.recover_from(drawn.error()) ? draw(frame, targets) : drawn;
}

void abandon(std::unique_ptr<ChainState> chain) {
  if (chain && chain->backend) chain->backend->abandon();
}

}  // namespace halation::runtime
