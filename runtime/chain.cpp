#include "halation/chain.hpp"

#include <algorithm>

#include "loader/parameters.hpp"
#include "runtime/chain_state.hpp"

namespace halation {

using runtime::ChainState;
using runtime::Wait;

Result<Chain> Chain::create(const Context& context, Compiled compiled, const VulkanDevice& device,
                            const ChainOptions& options) {
  ASSIGN_OR_RETURN(auto state, ChainState::create(context, std::move(compiled), device, options));
  return Chain(std::move(state));
}

Result<Chain> Chain::create(const Context& context, Compiled compiled, const GlDevice& device,
                            const ChainOptions& options) {
  ASSIGN_OR_RETURN(auto state, ChainState::create(context, std::move(compiled), device, options));
  return Chain(std::move(state));
}

Result<Chain> Chain::create(const Context& context, Compiled compiled, const D3D11Device& device,
                            const ChainOptions& options) {
  ASSIGN_OR_RETURN(auto state, ChainState::create(context, std::move(compiled), device, options));
  return Chain(std::move(state));
}

Result<Chain> Chain::create(const Context& context, Compiled compiled, const D3D12Device& device,
                            const ChainOptions& options) {
  ASSIGN_OR_RETURN(auto state, ChainState::create(context, std::move(compiled), device, options));
  return Chain(std::move(state));
}

Result<Chain> Chain::create(const Context& context, Compiled compiled, const DeviceTraits& device,
                            const ChainOptions& options) {
  ASSIGN_OR_RETURN(auto state, ChainState::create(context, std::move(compiled), device, options));
  return Chain(std::move(state));
}

Chain::Chain(std::unique_ptr<ChainState> state) : state_(std::move(state)) {}
Chain::Chain(Chain&& other) noexcept = default;
Chain& Chain::operator=(Chain&& other) noexcept = default;
Chain::~Chain() = default;

void Chain::abandon() { runtime::abandon(std::move(state_)); }

Result<> Chain::prepare() { return state_->prepare(Wait::Never); }

Result<> Chain::prepare_all() { return state_->prepare(Wait::UntilReady); }

bool Chain::is_ready() const { return state_->baker.is_ready(); }

Result<> Chain::draw(const Frame& frame, const VulkanTargets& targets) {
  RETURN_IF_FAILED(state_->draw(frame, targets));
  return {};
}

Result<> Chain::draw(const Frame& frame, const GlTargets& targets) {
  RETURN_IF_FAILED(state_->draw(frame, targets));
  return {};
}

Result<> Chain::draw(const Frame& frame, const D3D11Targets& targets) {
  RETURN_IF_FAILED(state_->draw(frame, targets));
  return {};
}

Result<> Chain::draw(const Frame& frame, const D3D12Targets& targets) {
  RETURN_IF_FAILED(state_->draw(frame, targets));
  return {};
}

Result<const FramePlan*> Chain::plan(const Frame& frame) {
  ASSIGN_OR_RETURN(const FramePlan* plan, state_->plan(frame));
  return plan;
}

Result<> Chain::continue_from(Chain& other) {
  const Preset& ours = compiled().preset;
  const Preset& theirs = other.compiled().preset;
  if (&other == this || ours.passes.size() != theirs.passes.size() ||
      ours.textures.size() != theirs.textures.size() ||
      !state_->backend != !other.state_->backend) {
    return error(Code::BadArgument,
                 "a chain can continue only from another with the same passes and textures, on the "
                 "same device");
  }
  // A chain that cannot draw must leave the other's history alone.
  if (!is_ready()) RETURN_IF_FAILED(state_->prepare(Wait::UntilReady));
  if (state_->backend) RETURN_IF_FAILED(state_->backend->swap_targets(*other.state_->backend));
  state_->planner.continue_from(other.state_->planner);
  state_->active_passes = other.active_passes();
  return {};
}

Result<> Chain::set_parameter(std::string_view name, float value) {
  ASSIGN_OR_RETURN(const std::size_t index, state_->find_parameter(name));
  RETURN_IF_FAILED(loader::check_parameter_value(name, value));
  if (compiled().baked[index] && value != state_->values[index]) {
    return error(
        Code::BakedParameter,
        "'{}' is baked into the code; compile with it among the live parameters to change it",
        name);
  }
  state_->values[index] = value;
  return {};
}

Result<float> Chain::parameter(std::string_view name) const {
  ASSIGN_OR_RETURN(const std::size_t index, state_->find_parameter(name));
  return state_->values[index].load();
}

void Chain::set_menu_open(bool is_open) { state_->is_menu_open = is_open; }

bool Chain::is_fully_baked() const { return state_->baker.is_fully_baked(); }

void Chain::set_active_passes(std::uint32_t count) {
  state_->active_passes = std::min(count, static_cast<std::uint32_t>(compiled().passes.size()));
}

std::uint32_t Chain::active_passes() const { return state_->active_passes; }

std::vector<double> Chain::pass_times() {
  return state_->backend ? state_->backend->pass_times() : std::vector<double>{};
}

const CompiledPreset<AnyTarget>& Chain::compiled() const { return state_->planner.compiled(); }

}  // namespace halation
