#include "halation/chain.hpp"

#include <algorithm>

#include "runtime/chain_state.hpp"

namespace halation {

using runtime::ChainState;
using runtime::Wait;

Result<Chain> Chain::create_with(const Context& context, Compiled compiled,
                                 runtime::NewBackend backend, const ChainOptions& options) {
  ASSIGN_OR_RETURN(auto device, runtime::Device::open(context, std::move(backend)));
  ASSIGN_OR_RETURN(auto state,
                   ChainState::create(context, std::move(compiled), std::move(device), options));
  return Chain(std::move(state));
}

Result<Chain> Chain::create(const Context& context, Compiled compiled, const DeviceTraits& device,
                            const ChainOptions& options) {
  ASSIGN_OR_RETURN(auto custom, runtime::Device::open(context, device,
                                                      compiled ? compiled->target : AnyTarget()));
  ASSIGN_OR_RETURN(auto state,
                   ChainState::create(context, std::move(compiled), std::move(custom), options));
  return Chain(std::move(state));
}

Chain::Chain(std::unique_ptr<ChainState> state) : state_(std::move(state)) {}
Chain::Chain(Chain&& other) noexcept = default;

Chain& Chain::operator=(Chain&& other) noexcept {
  Chain taken(std::move(other));
  std::swap(state_, taken.state_);
  return *this;
}

// A bake that was dropped may still call the host, which is free to release its callbacks next.
Chain::~Chain() {
  if (!state_) return;
  const std::shared_ptr<Scheduler> scheduler = loader::Services::of(state_->context).scheduler;
  state_.reset();
  scheduler->wait_for_cancelled();
}

void Chain::abandon() {
  if (state_) state_->device->abandon();
  *this = Chain(nullptr);
}

Result<> Chain::prepare() { return state_->prepare(Wait::Never); }

Result<> Chain::prepare_all() { return state_->prepare(Wait::UntilReady); }

bool Chain::is_ready() const { return state_->baker.is_ready(); }

Result<> Chain::draw_to(const Frame& frame, const runtime::HostTargets& targets) {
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
      !state_->device->is_same_as(*other.state_->device)) {
    return error(Code::BadArgument,
                 "a chain can continue only from another with the same passes and textures, on the "
                 "same device and with as many frames in flight");
  }
  // A chain that cannot draw must leave the other's history alone.
  if (!is_ready()) RETURN_IF_FAILED(state_->prepare(Wait::UntilReady));
  if (state_->images) state_->images->swap_targets(*other.state_->images);
  state_->planner.continue_from(other.state_->planner);
  state_->active_passes = other.active_passes();
  return {};
}

Result<> Chain::set_parameter(std::string_view name, float value) {
  return state_->values->set(name, value);
}

Result<float> Chain::parameter(std::string_view name) const { return state_->values->get(name); }

void Chain::set_menu_open(bool is_open) { state_->is_menu_open = is_open; }

bool Chain::is_fully_baked() const { return state_->baker.is_fully_baked(); }

void Chain::set_active_passes(std::uint32_t count) {
  state_->active_passes = std::min(count, static_cast<std::uint32_t>(compiled().passes.size()));
}

std::uint32_t Chain::active_passes() const { return state_->active_passes; }

std::vector<double> Chain::pass_times() {
  runtime::Backend* const backend = state_->device->backend();
  return backend != nullptr ? backend->pass_times() : std::vector<double>{};
}

const CompiledPreset<AnyTarget>& Chain::compiled() const { return state_->planner.compiled(); }

}  // namespace halation
