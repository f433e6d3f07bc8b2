// An index of a module's basic blocks. It is valid until an instruction is added or removed.
#pragma once

#include "spirv/editor.hpp"

namespace halation::spirv {

/// A position in `Editor::code`, or in the list of blocks.
using Index = std::uint32_t;
inline constexpr Index kNowhere = ~Index{0};

struct Block {
  Id function = 0;
  Index label = 0;       ///< The position of its OpLabel.
  Index terminator = 0;  ///< The position of its branch or return.
  Id merge = 0;          ///< If the block heads a loop, an `if` or a switch, where that ends.
  Id continue_target = 0;
  Index enclosing = kNowhere;  ///< The block that heads the innermost construct around this one.

  bool is_loop_header() const { return continue_target != 0; }
};

/// It relies on glslang's layout, which keeps a construct's blocks between its header and its
/// merge block.
class FlowGraph {
 public:
  explicit FlowGraph(const Editor& module);

  /// Returns the block that has this label, or the first block of this function.
  Index block_of(Id id) const { return block_of_.at(id); }

  std::vector<Block> blocks;  ///< They are in the order of the code.

 private:
  std::vector<Index> block_of_;
};

/// Calls `visit` with each label that a terminator names.
void for_each_successor(const Instruction& terminator, const auto& visit) {
  const bool is_branch = terminator.op == Op::OpBranch;
  if (!is_branch && terminator.op != Op::OpBranchConditional && terminator.op != Op::OpSwitch)
    return;
  for (const Operand operand : std::span(terminator.operands).subspan(is_branch ? 0 : 1)) {
    if (operand.is_id) visit(operand.value);
  }
}

/// Returns where a conditional branch or a switch goes when its 32-bit first operand is `value`.
Id successor_for(const Instruction& terminator, Word value);

}  // namespace halation::spirv
