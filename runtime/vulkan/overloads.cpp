// The public functions for Vulkan.
#include "halation/player.hpp"
#include "runtime/vulkan/backend.hpp"

namespace halation {

Result<Chain> Chain::create(const Context& context, Compiled compiled, const VulkanDevice& device,
                            const ChainOptions& options) {
  return create_with(context, std::move(compiled),
                     catching(runtime::vulkan::create_backend, device), options);
}

Result<> Chain::draw(const Frame& frame, const VulkanTargets& targets) {
  return draw_to(frame, targets);
}

Result<> Player::attach(const VulkanDevice& device) {
  return attach_with(catching(runtime::vulkan::create_backend, device));
}

Result<> Player::draw(const Frame& frame, const VulkanTargets& targets) {
  return draw_to(frame, targets);
}

}  // namespace halation
