// The public functions for Metal.
#include "halation/player.hpp"
#include "runtime/metal/backend.hpp"

namespace halation {

Result<Chain> Chain::create(const Context& context, Compiled compiled, const MetalDevice& device,
                            const ChainOptions& options) {
  return create_with(context, std::move(compiled), catching(runtime::metal::create_backend, device),
                     options);
}

Result<> Chain::draw(const Frame& frame, const MetalTargets& targets) {
  return draw_to(frame, targets);
}

Result<> Player::attach(const MetalDevice& device) {
  return attach_with(catching(runtime::metal::create_backend, device));
}

Result<> Player::draw(const Frame& frame, const MetalTargets& targets) {
  return draw_to(frame, targets);
}

}  // namespace halation
