// The public functions for Direct3D 12.
#include "halation/player.hpp"
#include "runtime/d3d12/backend.hpp"
#include "targets/languages.hpp"

namespace halation {
namespace {

runtime::NewBackend backend_for(const D3D12Device& device) {
  return catching([&] { return runtime::d3d12::create_backend(device); });
}

}  // namespace

Result<Chain> Chain::create(const Context& context, Compiled compiled, const D3D12Device& device,
                            const ChainOptions& options) {
  return create_with(context, std::move(compiled), backend_for(device), options);
}

Result<> Chain::draw(const Frame& frame, const D3D12Targets& targets) {
  return draw_to(frame, targets);
}

Result<> Player::attach(const D3D12Device& device) { return attach_with(backend_for(device)); }

Result<> Player::draw(const Frame& frame, const D3D12Targets& targets) {
  return draw_to(frame, targets);
}

Result<AnyTarget> d3d12_target(const D3D12Device& device, const Preset* preset) {
  ASSIGN_OR_RETURN(const auto backend, backend_for(device));
  const std::vector<AnyTarget> runnable = backend->runnable_targets();
  return preset != nullptr ? targets::best_target(runnable, preset->packed_targets)
                           : runnable.front();
}

}  // namespace halation
