#include "spirv/prune.hpp"

#include "spirv/branches.hpp"
#include "spirv/dead_code.hpp"
#include "spirv/indices.hpp"
#include "spirv/propagation.hpp"

namespace halation::spirv {

void prune(Editor& module, const std::function<bool()>& is_cancelled) {
  remove_dead_branches(module);
  propagate_constants(module, is_cancelled);
  if (is_cancelled()) return;
  remove_dead_branches(module);
  remove_dead_control_flow(module);
  clamp_constant_indices(module);
}

}  // namespace halation::spirv
