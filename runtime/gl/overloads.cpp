// The public functions for OpenGL.
#include <algorithm>

#include "halation/player.hpp"
#include "runtime/gl/backend.hpp"
#include "targets/languages.hpp"

namespace halation {
namespace {

runtime::NewBackend backend_for(const GlDevice& device) {
  return catching([&] { return runtime::gl::create_backend(device); });
}

}  // namespace

Result<Chain> Chain::create(const Context& context, Compiled compiled, const GlDevice& device,
                            const ChainOptions& options) {
  return create_with(context, std::move(compiled), backend_for(device), options);
}

Result<> Chain::draw(const Frame& frame, const GlTargets& targets) {
  return draw_to(frame, targets);
}

Result<> Player::attach(const GlDevice& device) { return attach_with(backend_for(device)); }

Result<> Player::draw(const Frame& frame, const GlTargets& targets) {
  return draw_to(frame, targets);
}

Result<std::vector<AnyTarget>> gl_runnable_targets(const GlDevice& device) {
  ASSIGN_OR_RETURN(const auto backend, backend_for(device));
  std::vector<AnyTarget> runnable = backend->runnable_targets();
  std::ranges::sort(runnable, std::greater{}, &AnyTarget::version);
  return runnable;
}

Result<AnyTarget> gl_target(const GlDevice& device, const Preset* preset) {
  ASSIGN_OR_RETURN(const auto backend, backend_for(device));
  const std::vector<AnyTarget> runnable = backend->runnable_targets();
  return preset != nullptr ? targets::best_target(runnable, preset->packed_targets)
                           : runnable.front();
}

}  // namespace halation
