#pragma once

#include "spirv/flow_graph.hpp"
#include "targets/wgsl/symbols.hpp"

namespace halation::targets::wgsl {

/// `function` runs from its OpFunction to its OpFunctionEnd. It must have no OpPhi, no case that
/// falls through, and no `continue` in a switch.
std::string function_text(Symbols& symbols, const FlowGraph& graph,
                          std::span<const Instruction> function);

/// Returns `main`, which copies the stage's inputs and outputs around a call of the shader's own.
std::string entry_point_text(Symbols& symbols, bool is_vertex);

}  // namespace halation::targets::wgsl
