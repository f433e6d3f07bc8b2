#include "spirv/branches.hpp"

#include <algorithm>

#include "spirv/flow_graph.hpp"

namespace halation::spirv {
namespace {

std::optional<Word> selector_of(const Editor& module, const Instruction& terminator) {
  if (terminator.op != Op::OpBranchConditional && terminator.op != Op::OpSwitch) return {};
  const Instruction* constant = module.global(terminator[0]);
  if (constant == nullptr) return {};
  if (constant->op == Op::OpConstantTrue) return 1;
  if (constant->op == Op::OpConstantFalse) return 0;
  return constant->operands.size() == 1 ? module.constant_value(terminator[0]) : std::nullopt;
}

class BranchRemover {
 public:
  explicit BranchRemover(Editor& module)
      : module_(module), code_(module.code), graph_(module), states_(graph_.blocks.size()) {}

  void run() {
    fold_constant_branches();
    mark_reachable();
    std::vector<Instruction> kept;
    kept.reserve(code_.size());
    for (Index at = 0; at < code_.size(); ++at) {
      if (code_[at].op != Op::OpFunction) continue;
      const Index entry = graph_.block_of(code_[at].result);
      if (!states_.at(entry).is_reachable) continue;
      for (; at < graph_.blocks[entry].label; ++at) kept.push_back(std::move(code_[at]));
      for (const Index block : structured_order(entry)) append(block, kept);
      kept.push_back({Op::OpFunctionEnd});
    }
    code_ = std::move(kept);
  }

 private:
  struct State {
    bool is_reachable = false;
    bool is_visited = false;
    Index predecessors = 0;
    Index named_by = kNowhere;  // This is the header whose merge block or continue target it is.
    Id label = 0;               // A block that is joined to the one before takes its label.
  };

  Instruction& terminator(Index block) { return code_[graph_.blocks[block].terminator]; }
  State& state_of(Id label) { return states_.at(graph_.block_of(label)); }

  void fold_constant_branches() {
    // A `break` inside a nested construct needs its switch, even when only one case is left.
    std::vector<bool> has_nested_break(states_.size());
    for (Index block = 0; block < states_.size(); ++block) {
      for_each_successor(terminator(block), [&](Id label) {
        const Index around = graph_.blocks[block].enclosing;
        if (around != kNowhere && graph_.blocks[around].merge != label)
          has_nested_break.at(graph_.block_of(label)) = true;
      });
    }
    for (Index index = 0; index < states_.size(); ++index) {
      Block& block = graph_.blocks[index];
      Instruction& branch = terminator(index);
      const std::optional<Word> selector = selector_of(module_, branch);
      if (!selector || has_back_edge(index)) continue;
      const Operand target = id(successor_for(branch, *selector));
      if (branch.op == Op::OpSwitch && has_nested_break.at(graph_.block_of(block.merge))) {
        branch.operands = {branch.operands[0], target};
        continue;
      }
      branch = {Op::OpBranch, 0, 0, {target}};
      if (block.merge == 0 || block.is_loop_header()) continue;
      code_[block.terminator - 1].op = Op::OpNop;
      block.merge = 0;
    }
  }

  // SPIR-V wants every loop to keep its back edge, even one that is never taken.
  bool has_back_edge(Index block) {
    bool found = false;
    for_each_successor(terminator(block), [&](Id label) {
      const Index target = graph_.block_of(label);
      found |= target <= block && graph_.blocks[target].is_loop_header();
    });
    return found;
  }

  void mark_reachable() {
    std::vector<Index> unvisited;
    const auto reach = [&](Id label_or_function) {
      ++state_of(label_or_function).predecessors;
      if (!std::exchange(state_of(label_or_function).is_reachable, true))
        unvisited.push_back(graph_.block_of(label_or_function));
    };
    reach(module_.main_function());
    while (!unvisited.empty()) {
      const Index index = unvisited.back();
      unvisited.pop_back();
      const Block& block = graph_.blocks[index];
      for (Index at = block.label; at < block.terminator; ++at) {
        if (code_[at].op == Op::OpFunctionCall) reach(code_[at][0]);
      }
      for_each_successor(terminator(index), reach);
      for (const Id named : {block.merge, block.continue_target}) {
        if (named != 0) state_of(named).named_by = index;
      }
    }
    for (Index index = 0; index < states_.size(); ++index) {
      if (states_[index].is_reachable) drop_dead_phi_operands(index);
    }
  }

  void drop_dead_phi_operands(Index block) {
    const Index start = graph_.blocks[block].label;
    for (Index at = start + 1; code_[at].op == Op::OpPhi; ++at) {
      Instruction& phi = code_[at];
      std::vector<Operand> kept;
      for (std::size_t i = 0; i < phi.operands.size(); i += 2) {
        if (!state_of(phi[i + 1]).is_reachable) continue;
        bool is_edge = false;
        for_each_successor(terminator(graph_.block_of(phi[i + 1])),
                           [&](Id label) { is_edge |= label == code_[start].result; });
        if (is_edge) kept.insert(kept.end(), {phi.operands[i], phi.operands[i + 1]});
      }
      phi.operands = std::move(kept);
      if (phi.operands.size() == 2) phi = {Op::OpCopyObject, phi.type, phi.result, {id(phi[0])}};
    }
  }

  // Returns a reverse postorder. The search visits a construct's merge block first and its continue
  // target second, which puts both after the construct's body.
  std::vector<Index> structured_order(Index entry) {
    std::vector<Index> order;
    std::vector<std::pair<Index, bool>> stack{{entry, false}};
    while (!stack.empty()) {
      const auto [index, is_finished] = stack.back();
      stack.pop_back();
      if (is_finished) order.push_back(index);
      if (std::exchange(states_[index].is_visited, true)) continue;
      stack.emplace_back(index, true);
      if (!states_[index].is_reachable) continue;
      const auto push = [&](Id label) {
        if (label != 0) stack.emplace_back(graph_.block_of(label), false);
      };
      for_each_successor(terminator(index), push);
      push(graph_.blocks[index].continue_target);
      push(graph_.blocks[index].merge);
    }
    std::ranges::reverse(order);
    return order;
  }

  void append(Index index, std::vector<Instruction>& kept) {
    const Block& block = graph_.blocks[index];
    State& state = states_[index];
    const Id label = code_[block.label].result;
    const bool joins = state.predecessors == 1 && state.named_by == kNowhere &&
                       kept.back().op == Op::OpBranch && kept.back()[0] == label &&
                       kept[kept.size() - 2].op != Op::OpLoopMerge && !block.is_loop_header();
    if (joins) {
      kept.pop_back();
    } else {
      kept.push_back({Op::OpLabel, 0, current_label_ = label});
    }
    state.label = current_label_;

    // A header must name its merge block and continue target, even if neither can run.
    if (!state.is_reachable) {
      const Block& header = graph_.blocks[state.named_by];
      kept.push_back(header.continue_target == label
                         ? Instruction{Op::OpBranch, 0, 0, {id(states_[state.named_by].label)}}
                         : Instruction{Op::OpUnreachable});
      return;
    }
    for (Index at = block.label + 1; at <= block.terminator; ++at) {
      Instruction& each = code_[at];
      // glslang makes an OpPhi only for `&&` and `||`, whose predecessors are already written.
      for (std::size_t i = 1; each.op == Op::OpPhi && i < each.operands.size(); i += 2)
        each.operands[i] = id(state_of(each[i]).label);
      if (each.op != Op::OpNop) kept.push_back(std::move(each));
    }
  }

  Editor& module_;
  std::vector<Instruction>& code_;
  FlowGraph graph_;
  std::vector<State> states_;
  Id current_label_ = 0;
};

}  // namespace

void remove_dead_branches(Editor& module) { BranchRemover(module).run(); }

}  // namespace halation::spirv
