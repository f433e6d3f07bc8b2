// The public functions for Direct3D 11.
#include "halation/player.hpp"
#include "runtime/d3d11/backend.hpp"

namespace halation {

Result<Chain> Chain::create(const Context& context, Compiled compiled, const D3D11Device& device,
                            const ChainOptions& options) {
  return create_with(context, std::move(compiled), catching(runtime::d3d11::create_backend, device),
                     options);
}

Result<> Chain::draw(const Frame& frame, const D3D11Targets& targets) {
  return draw_to(frame, targets);
}

Result<> Player::attach(const D3D11Device& device) {
  return attach_with(catching(runtime::d3d11::create_backend, device));
}

Result<> Player::draw(const Frame& frame, const D3D11Targets& targets) {
  return draw_to(frame, targets);
}

Result<AnyTarget> d3d11_target(const D3D11Device& device, const Preset* preset) {
  return runtime::best_target(catching(runtime::d3d11::create_backend, device), preset);
}

}  // namespace halation
