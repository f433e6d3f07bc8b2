// The public functions for Vulkan.
#include "halation/player.hpp"
#include "runtime/vulkan/backend.hpp"

namespace halation {
namespace {

runtime::NewBackend backend_for(const VulkanDevice& device) {
  return catching([&] { return runtime::vulkan::create_backend(device); });
}

}  // namespace

Result<Chain> Chain::create(const Context& context, Compiled compiled, const VulkanDevice& device,
                            const ChainOptions& options) {
  return create_with(context, std::move(compiled), backend_for(device), options);
}

Result<> Chain::draw(const Frame& frame, const VulkanTargets& targets) {
  return draw_to(frame, targets);
}

Result<> Player::attach(const VulkanDevice& device) { return attach_with(backend_for(device)); }

Result<> Player::draw(const Frame& frame, const VulkanTargets& targets) {
  return draw_to(frame, targets);
}

}  // namespace halation
