#include <algorithm>

#include "targets/rewrites/rewrites.hpp"

namespace halation::rewrites {
namespace {

using namespace spirv;

// A `discard` ends its block, so a `return` can follow only a call to a function that holds it.
void add_discarding_function(Editor& module, Id function) {
  const Id nothing = module.declare({Op::OpTypeVoid});
  const Id type = module.declare({Op::OpTypeFunction, 0, 0, {id(nothing)}});
  module.set_name(function, "hal_discard");
  module.code.insert(module.code.end(),
                     {{Op::OpFunction, nothing, function, {literal(0), id(type)}},
                      {Op::OpLabel, 0, module.new_id()},
                      {Op::OpKill},
                      {Op::OpFunctionEnd}});
}

class SwitchLeaver {
 public:
  void visit(Instruction& instruction, Builder& builder) {
    if (instruction.op == Op::OpLabel && !open_.empty() && open_.back().merge == instruction.result)
      close(builder);
    if (instruction.op == Op::OpLoopMerge) open_.push_back({instruction[0], instruction[1]});
    if (instruction.op == Op::OpSwitch) {
      const Id next_turn = open_.empty() ? 0 : open_.back().next_turn;
      open_.push_back({builder.code.back()[0], next_turn, builder.code.size() - 1});
    }
    if (instruction.op == Op::OpBranch) instruction = branch(instruction[0], builder);
  }

 private:
  // A loop or a switch.
  struct Construct {
    Id merge;
    Id next_turn;  // Where a `continue` goes.
    std::optional<std::size_t> switch_start{};
    Operand wants_next_turn{};
  };

  Instruction branch(Id target, Builder& builder) {
    if (!open_.empty() && open_.back().switch_start && target == open_.back().next_turn) {
      Construct& inner = open_.back();
      if (!inner.wants_next_turn.is_id)
        inner.wants_next_turn = builder.local_variable(builder.module.bool_type());
      builder.store(inner.wants_next_turn, boolean(builder.module, Op::OpConstantTrue));
      target = inner.merge;
    }
    return {Op::OpBranch, 0, 0, {id(target)}};
  }

  // The switch gets a new end, which tests its flag and goes on to the old one.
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
    const Instruction onward = branch(closed.next_turn, builder);
    code.push_back(onward);
  }

  static Operand boolean(Editor& module, Op value) {
    return id(module.declare({value, module.bool_type()}));
  }

  std::vector<Construct> open_;
};

}  // namespace

void continue_outside_switches(Editor& module) {
  SwitchLeaver leaver;
  rewrite(module,
          [&](Instruction& instruction, Builder& builder) { leaver.visit(instruction, builder); });
}

void return_on_every_path(Editor& module) {
  std::set<Id> undefined;
  for (const auto& [result, global] : module.globals()) {
    if (global.op == Op::OpUndef) undefined.insert(result);
  }
  Id result_type = 0;
  Id discard = 0;
  rewrite(module, [&](Instruction& instruction, Builder& builder) {
    if (instruction.op == Op::OpFunction) result_type = instruction.type;
    if (instruction.op == Op::OpUndef) undefined.insert(instruction.result);
    const bool lacks_value =
        instruction.op == Op::OpKill || instruction.op == Op::OpUnreachable ||
        (instruction.op == Op::OpReturnValue && undefined.contains(instruction[0]));
    if (!lacks_value || module.declaration(result_type).op == Op::OpTypeVoid) return;
    if (instruction.op == Op::OpKill) {
      if (discard == 0) discard = module.new_id();
      builder.emit(Op::OpFunctionCall, module.declare({Op::OpTypeVoid}), {id(discard)});
    }
    instruction = {Op::OpReturnValue, 0, 0, {id(module.null_constant(result_type))}};
  });
  if (discard != 0) add_discarding_function(module, discard);
}

void drop_control_flow_hints(Editor& module) {
  for (Instruction& instruction : module.code) {
    if (instruction.op != Op::OpLoopMerge && instruction.op != Op::OpSelectionMerge) continue;
    instruction.operands.resize(instruction.op == Op::OpLoopMerge ? 2 : 1);
    instruction.operands.push_back(literal(0));
  }
}

}  // namespace halation::rewrites
