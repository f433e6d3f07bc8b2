// Says which versions of GLSL the current context takes.
#include "core/errors.hpp"
#include "runtime/gl/api.hpp"
#include "targets/languages.hpp"

namespace halation {

Result<std::vector<AnyTarget>> gl_runnable_targets(const GlDevice& device) {
  ASSIGN_OR_RETURN(const auto api, runtime::gl::Api::load(device));
  const Language language = api.highest_target().language;
  std::vector<AnyTarget> runnable;
  for (const int version : targets::info_of(language).versions) {
    const AnyTarget target = targets::make_target(language, version);
    if (api.takes(target)) runnable.insert(runnable.begin(), target);
  }
  return runnable;
}

Result<AnyTarget> gl_target(const GlDevice& device, const Preset* preset) {
  ASSIGN_OR_RETURN(const std::vector<AnyTarget> runnable, gl_runnable_targets(device));
  if (preset != nullptr) {
    const auto packed = std::ranges::find_first_of(runnable, preset->packed_targets);
    if (packed != runnable.end()) return *packed;
  }
  // GLSL 460 adds nothing that a preset can use, and 450 is the default that caches hold.
  return runnable.front() == Glsl{460} ? Glsl{450} : runnable.front();
}

}  // namespace halation
