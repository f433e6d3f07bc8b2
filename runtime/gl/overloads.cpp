// The public functions for OpenGL.
#include <algorithm>

#include "halation/player.hpp"
#include "runtime/gl/backend.hpp"

namespace halation {

Result<Chain> Chain::create(const Context& context, Compiled compiled, const GlDevice& device,
                            const ChainOptions& options) {
  return create_with(context, std::move(compiled), catching(runtime::gl::create_backend, device),
                     options);
}

Result<> Chain::draw(const Frame& frame, const GlTargets& targets) {
  return draw_to(frame, targets);
}

Result<> Player::attach(const GlDevice& device) {
  return attach_with(catching(runtime::gl::create_backend, device));
}

Result<> Player::draw(const Frame& frame, const GlTargets& targets) {
  return draw_to(frame, targets);
}

Result<std::vector<AnyTarget>> gl_runnable_targets(const GlDevice& device) {
  ASSIGN_OR_RETURN(const auto backend, catching(runtime::gl::create_backend, device));
  std::vector<AnyTarget> runnable = backend->runnable_targets();
  std::ranges::sort(runnable, std::greater{}, &AnyTarget::version);
  return runnable;
}

Result<AnyTarget> gl_target(const GlDevice& device, const Preset* preset) {
  return runtime::best_target(catching(runtime::gl::create_backend, device), preset);
}

}  // namespace halation
