#include <algorithm>

#include "targets/rewrites/constructs.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

class ContinueRewriter {
 public:
  void visit(Instruction& instruction, Builder& builder) {
    if (instruction.op == Op::OpLabel && !open_.empty() && open_.back().merge == instruction.result)
      close(builder);
    if (instruction.op == Op::OpLoopMerge) open_.push_back({instruction[0], instruction[1]});
    if (instruction.op == Op::OpSwitch) {
      const Id continue_target = open_.empty() ? 0 : open_.back().continue_target;
      open_.push_back({builder.code.back()[0], continue_target, builder.code.size() - 1});
    }
    // Optimised code may continue straight from a condition.
    if (instruction.op == Op::OpBranchConditional &&
        (is_continue(instruction[1]) || is_continue(instruction[2]))) {
      const Operand continue_target = id(open_.back().continue_target);
      const Id block = builder.module.new_id();
      std::ranges::replace(instruction.operands, continue_target, id(block));
      builder.code.push_back(std::exchange(instruction, {Op::OpBranch, 0, 0, {continue_target}}));
      builder.code.push_back({Op::OpLabel, 0, block});
    }
    if (instruction.op == Op::OpBranch) instruction = branch(instruction[0], builder);
  }

 private:
  // A loop or a switch.
  struct Construct {
    Id merge;
    Id continue_target;  // Where a `continue` goes.
    std::optional<std::size_t> switch_start{};
    Operand wants_next_turn{};
  };

  bool is_continue(Id target) const {
    return !open_.empty() && open_.back().switch_start && target == open_.back().continue_target;
  }

  Instruction branch(Id target, Builder& builder) {
    if (is_continue(target)) {
      Construct& inner = open_.back();
      if (!inner.wants_next_turn.is_id)
        inner.wants_next_turn = builder.local_variable(builder.module.bool_type());
      builder.store(inner.wants_next_turn, boolean(builder.module, Op::OpConstantTrue));
      target = inner.merge;
    }
    return {Op::OpBranch, 0, 0, {id(target)}};
  }

  // If the switch held a `continue`, this gives it a new merge block that tests the flag, and then
  // either continues or goes on to the old merge block.
  void close(Builder& builder) {
    const Construct closed = open_.back();
    open_.pop_back();
    if (!closed.wants_next_turn.is_id) return;
    Editor& module = builder.module;
    std::vector<Instruction>& code = builder.code;
    const Id end = module.new_id();
    const Id taken = module.new_id();
    const auto start = code.begin() + static_cast<std::ptrdiff_t>(*closed.switch_start);
    for (auto each = start; each != code.end(); ++each)
      std::ranges::replace(each->operands, id(closed.merge), id(end));
    code.insert(
        start, {Op::OpStore, 0, 0, {closed.wants_next_turn, boolean(module, Op::OpConstantFalse)}});

    code.push_back({Op::OpLabel, 0, end});
    const Operand flag = builder.emit(Op::OpLoad, module.bool_type(), {closed.wants_next_turn});
    code.push_back({Op::OpSelectionMerge, 0, 0, {id(closed.merge), literal(0)}});
    code.push_back({Op::OpBranchConditional, 0, 0, {flag, id(taken), id(closed.merge)}});
    code.push_back({Op::OpLabel, 0, taken});
    const Instruction onward = branch(closed.continue_target, builder);
    code.push_back(onward);
  }

  static Operand boolean(Editor& module, Op value) {
    return id(module.declare({value, module.bool_type()}));
  }

  std::vector<Construct> open_;
};

struct Case {
  Id label;
  std::vector<Instruction> code{};
  Id falls_to = 0;
};

// Splits `body`, the code between an OpSwitch and its merge block, into cases. In the result, a
// case comes before the one that it falls through to.
std::vector<Case> cases_of(const Instruction& dispatch, std::span<const Instruction> body) {
  std::set<Id> labels;
  for (const Instruction& each : body) {
    if (each.op == Op::OpLabel && std::ranges::count(dispatch.operands, id(each.result)) > 0)
      labels.insert(each.result);
  }
  std::map<Id, Case> cases;
  std::set<Id> first_labels = labels;
  Id current = body.front().result;
  for (const Instruction& each : body) {
    if (labels.contains(each.result)) current = each.result;
    Case& found = cases.try_emplace(current, Case{current}).first->second;
    found.code.push_back(each);
    for (const Operand operand : each.operands) {
      if (!operand.is_id || operand.value == current || !labels.contains(operand.value)) continue;
      found.falls_to = operand.value;
      first_labels.erase(operand.value);
    }
  }
  std::vector<Case> ordered;
  for (Id label : first_labels) {
    for (; label != 0; label = ordered.back().falls_to)
      ordered.push_back(std::move(cases.at(label)));
  }
  return ordered;
}

// Writes a switch with only a default, which SPIRV-Cross spells `do { } while (false)`, so that a
// `break` still works. In it, each case runs if a variable holds its number.
void branch_to_cases(Builder& builder, Id merge, const Instruction& dispatch,
                     std::vector<Case>& cases) {
  Editor& module = builder.module;
  std::vector<Instruction>& code = builder.code;
  const Id integer = module.int_type();
  const auto number_of = [&](Id label) {
    return id(module.int_constant(
        static_cast<int>(std::ranges::find(cases, label, &Case::label) - cases.begin())));
  };
  const auto equal = [&](Operand a, Operand b) {
    return builder.emit(Op::OpIEqual, module.bool_type(), {a, b});
  };

  const Operand chosen = builder.local_variable(integer);
  builder.store(chosen, number_of(dispatch[1]));
  for (std::size_t i = 2; i < dispatch.operands.size(); i += 2) {
    const Operand matches =
        equal(dispatch.operands[0], id(module.scalar_constant(integer, dispatch[i])));
    builder.store(chosen, builder.emit(Op::OpSelect, integer,
                                       {matches, number_of(dispatch[i + 1]),
                                        builder.emit(Op::OpLoad, integer, {chosen})}));
  }
  Id next_test = module.new_id();
  code.push_back({Op::OpSelectionMerge, 0, 0, {id(merge), literal(0)}});
  code.push_back({Op::OpSwitch, 0, 0, {id(module.int_constant(0)), id(next_test)}});

  for (Case& each : cases) {
    code.push_back({Op::OpLabel, 0, std::exchange(next_test, module.new_id())});
    const Operand is_chosen =
        equal(builder.emit(Op::OpLoad, integer, {chosen}), number_of(each.label));
    code.push_back({Op::OpSelectionMerge, 0, 0, {id(next_test), literal(0)}});
    code.push_back({Op::OpBranchConditional, 0, 0, {is_chosen, id(each.label), id(next_test)}});
    const Id fall_through = module.new_id();
    for (Instruction& instruction : each.code) {
      std::ranges::replace(instruction.operands, id(each.falls_to), id(fall_through));
      code.push_back(std::move(instruction));
    }
    if (each.falls_to == 0) continue;
    code.push_back({Op::OpLabel, 0, fall_through});
    builder.store(chosen, number_of(each.falls_to));
    code.push_back({Op::OpBranch, 0, 0, {id(next_test)}});
  }
  code.push_back({Op::OpLabel, 0, next_test});
  code.push_back({Op::OpBranch, 0, 0, {id(merge)}});
}

void continue_outside_switches(Editor& module) {
  ContinueRewriter leaver;
  rewrite(module,
          [&](Instruction& instruction, Builder& builder) { leaver.visit(instruction, builder); });
}

void tangled_switches_to_branches(Editor& module) {
  const std::set<Id> with_loops =
      constructs_running(module, [](Op op) { return op == Op::OpLoopMerge; });
  const std::vector<Id> types = module.result_types();
  std::map<Id, std::size_t> starts;  // Where each OpSwitch stands, by its merge block.
  rewrite(module, [&](const Instruction& each, Builder& builder) {
    std::vector<Instruction>& code = builder.code;
    if (each.op == Op::OpSwitch && each.operands.size() > 2 &&
        module.declaration(types[each[0]])[0] == 32)
      starts[code.back()[0]] = code.size();
    const auto start = starts.find(each.result);
    if (start == starts.end() || start->second + 1 == code.size()) return;
    const Instruction dispatch = code[start->second];
    std::vector<Case> cases = cases_of(dispatch, std::span(code).subspan(start->second + 1));
    if (!with_loops.contains(each.result) && std::ranges::none_of(cases, &Case::falls_to)) return;
    code.resize(start->second - 1);
    branch_to_cases(builder, each.result, dispatch, cases);
  });
}

}  // namespace

void phis_to_variables(Editor& module) {
  std::map<Id, std::vector<Instruction>> stores;  // They go at the end of each block.
  rewrite(module, [&](Instruction& phi, Builder& builder) {
    if (phi.op != Op::OpPhi) return;
    const Operand variable = builder.local_variable(phi.type);
    for (std::size_t i = 0; i < phi.operands.size(); i += 2)
      stores[phi[i + 1]].push_back({Op::OpStore, 0, 0, {variable, phi.operands[i]}});
    phi = {Op::OpLoad, phi.type, phi.result, {variable}};
  });
  Id block = 0;
  rewrite(module, [&](const Instruction& each, Builder& builder) {
    if (each.op == Op::OpLabel) block = each.result;
    if (each.op != Op::OpLoopMerge && each.op != Op::OpSelectionMerge && each.op != Op::OpBranch &&
        each.op != Op::OpBranchConditional)
      return;
    for (Instruction& store : std::exchange(stores[block], {}))
      builder.code.push_back(std::move(store));
  });
}

void simplify_switches(Editor& module) {
  if (std::ranges::count(module.code, Op::OpSwitch, &Instruction::op) == 0) return;
  // An OpPhi names its predecessor blocks, which the other two change.
  phis_to_variables(module);
  continue_outside_switches(module);
  tangled_switches_to_branches(module);
}

}  // namespace halation::targets::rewrites
