// Finds the instructions on which a shader's effects depend.
#pragma once

#include "spirv/flow_graph.hpp"

namespace halation::spirv {

struct Liveness {
  std::vector<bool> is_live;  ///< This is indexed by an instruction's position in the code.
  std::vector<bool> is_used;  ///< This is indexed by id. Storing in a variable does not use it.
};

/// Says whether branches, calls and parameters all count as live, or only where something needs
/// them.
enum class ControlFlow { Keep, IfNeeded };

/// Labels, plain branches and the ends of functions may be needed though they are not live.
Liveness find_live_code(const Editor& module, ControlFlow control_flow);

}  // namespace halation::spirv
