// Conditional constant propagation, by running the shader on what is known of its values. Each call
// is followed with its own arguments, so nothing needs to be inlined first.
#include "spirv/propagation.hpp"

#include <bit>
#include <cmath>
#include <queue>

#include "spirv/evaluator.hpp"
#include "spirv/flow_graph.hpp"

namespace halation::spirv {
namespace {

// Nested calls and loops can take exponential time. After this much work for each instruction of
// the module, the run forgets its variables at each block, and follows each function only once
// more.
constexpr std::size_t kWorkPerInstruction = 400;

// The variables are the leaves of one value, a tree with this many branches at each level. A copy
// of all of them therefore costs nothing, and two copies meet in the time that their differences
// take.
constexpr Word kBranching = 8;

class Interpreter {
 public:
  Interpreter(const Editor& module, const std::function<bool()>& is_cancelled)
      : module_(module),
        is_cancelled_(is_cancelled),
        graph_(module),
        values_(module),
        known_(values_.known),
        results_(module.bound()),
        states_(graph_.blocks.size()),
        is_pointer_(module.bound()) {}

  void run() {
    place_variables();
    Value memory = Value::Unknown;
    call(module_.main_function(), memory);
  }

  /// Returns what all of an instruction's results had in common.
  Value result(Id id) const { return results_[id].value_or(Value::Unknown); }
  const KnownValues& known() const { return known_; }

 private:
  struct BlockState {
    std::optional<Value> arriving;  // This is the memory of the branches that wait to enter.
    Value entered = Value::Unknown;
    bool has_run_with_unknowns =
        false;  // The function that starts here has run with nothing known.
  };
  struct Frame {
    std::priority_queue<Index, std::vector<Index>, std::greater<>> waiting;
    std::optional<Value> returned_memory;
    std::optional<Value> returned_value;
  };

  bool is_over_budget() const {
    return steps_ + known_.work() > kWorkPerInstruction * module_.code.size() || is_cancelled_();
  }

  void meet_into(std::optional<Value>& so_far, Value value) {
    so_far = so_far ? known_.meet(*so_far, value) : value;
  }

  // A pointer's value is its path into the memory. An unknown pointer may point anywhere.
  void place_variables() {
    std::vector<const Instruction*> variables;
    for (const auto& [result, global] : module_.globals()) {
      is_pointer_[result] = global.op == Op::OpTypePointer;
      if (global.op == Op::OpVariable &&
          (global[0] == word(StorageClass::Private) || global[0] == word(StorageClass::Output)))
        variables.push_back(&global);
    }
    for (const Instruction& each : module_.code) {
      if (each.op == Op::OpVariable) variables.push_back(&each);
    }
    std::vector<Value> path(1);
    for (std::size_t room = kBranching; room < variables.size(); room *= kBranching)
      path.emplace_back();
    for (Word number = 0; const Instruction* variable : variables) {
      Word rest = number++;
      for (std::size_t level = path.size(); level-- > 0; rest /= kBranching)
        path[level] = known_.scalar(rest % kBranching);
      values_[variable->result] = known_.composite(path);
    }
  }

  // Returns the function's result, or nothing if it never returns.
  std::optional<Value> call(Id function, Value& memory) {
    Frame frame;
    const Index entry = graph_.block_of(function);
    states_.at(entry).arriving = memory;
    frame.waiting.push(entry);
    while (!frame.waiting.empty()) {
      const Index block = frame.waiting.top();
      frame.waiting.pop();
      run_block(block, frame);
    }
    memory = frame.returned_memory.value_or(Value::Unknown);
    return frame.returned_value;
  }

  std::optional<Value> follow(const Instruction& instruction, Value& memory) {
    const Index entry = graph_.block_of(instruction[0]);
    const bool knows_nothing = is_over_budget();
    if (knows_nothing) {
      memory = Value::Unknown;
      if (std::exchange(states_.at(entry).has_run_with_unknowns, true)) return Value::Unknown;
    }
    const std::size_t first = graph_.blocks.at(entry).label - instruction.operands.size();
    for (std::size_t i = 1; i < instruction.operands.size(); ++i)
      define(module_.code.at(first + i), knows_nothing ? Value::Unknown : values_[instruction[i]]);
    return call(instruction[0], memory);
  }

  void define(const Instruction& instruction, Value value) {
    values_[instruction.result] = value;
    if (values_.width_of(instruction.type) != 0) meet_into(results_[instruction.result], value);
  }

  void run_block(Index index, Frame& frame) {
    const Block& block = graph_.blocks[index];
    BlockState& state = states_[index];
    Value memory = std::exchange(state.arriving, {}).value_or(Value::Unknown);
    if (is_over_budget()) memory = Value::Unknown;
    state.entered = memory;
    steps_ += block.terminator - block.label;
    for (Index at = block.label + 1; at < block.terminator; ++at) {
      if (!execute(module_.code[at], memory)) return;
    }

    const Instruction& terminator = module_.code[block.terminator];
    const auto go_to = [&](Id label) { branch(index, graph_.block_of(label), memory, frame); };
    if (terminator.op == Op::OpReturn || terminator.op == Op::OpReturnValue) {
      meet_into(frame.returned_memory, memory);
      meet_into(frame.returned_value,
                terminator.op == Op::OpReturn ? Value::Unknown : values_[terminator[0]]);
    } else if (terminator.operands.size() > 1 && known_.bits(values_[terminator[0]])) {
      go_to(successor_for(terminator, known_.bits(values_[terminator[0]]).value_or(0)));
    } else {
      for_each_successor(terminator, go_to);
    }
  }

  void branch(Index from, Index to, Value memory, Frame& frame) {
    ++steps_;
    BlockState& state = states_.at(to);
    // A loop runs again until the memory at its start no longer changes.
    if (to <= from) {
      memory = known_.meet(state.entered, memory);
      if (memory == state.entered) return;
    }
    const Id predecessor = module_.code[graph_.blocks[from].label].result;
    for (Index at = graph_.blocks[to].label + 1; module_.code[at].op == Op::OpPhi; ++at) {
      const Instruction& phi = module_.code[at];
      for (std::size_t i = 0; i < phi.operands.size(); i += 2) {
        if (phi[i + 1] != predecessor) continue;
        const Value value = values_[phi[i]];
        values_[phi.result] = state.arriving ? known_.meet(values_[phi.result], value) : value;
      }
    }
    if (!state.arriving) frame.waiting.push(to);
    meet_into(state.arriving, memory);
  }

  // Returns false if the run ends in the instruction.
  bool execute(const Instruction& instruction, Value& memory) {
    const auto operand = [&](std::size_t i) { return values_[instruction[i]]; };
    switch (instruction.op) {
      case Op::OpPhi: define(instruction, values_[instruction.result]); break;
      case Op::OpVariable:
        memory = known_.insert(memory, values_[instruction.result], Value::Unknown);
        break;
      case Op::OpAccessChain:
      case Op::OpInBoundsAccessChain: define(instruction, pointer_to_part(instruction)); break;
      case Op::OpLoad: define(instruction, known_.extract(memory, operand(0))); break;
      case Op::OpStore: memory = known_.insert(memory, operand(0), operand(1)); break;
      case Op::OpFunctionCall: {
        const std::optional<Value> returned = follow(instruction, memory);
        if (returned) define(instruction, *returned);
        return returned.has_value();
      }
      default:
        // Such functions as `modf` write through a pointer.
        for (const Operand each : instruction.operands) {
          if (each.is_id && is_pointer_[values_.type_of(each.value)])
            memory = known_.insert(memory, values_[each.value], Value::Unknown);
        }
        if (instruction.result != 0) define(instruction, values_.evaluate(instruction));
    }
    return true;
  }

  Value pointer_to_part(const Instruction& chain) {
    const Value base = values_[chain[0]];
    if (base == Value::Unknown) return base;
    std::vector<Value> path;
    for (Word i = 0; i < known_.size(base); ++i) path.push_back(known_.part(base, i));
    for (const Operand index : std::span(chain.operands).subspan(1))
      path.push_back(values_[index.value]);
    return known_.composite(path);
  }

  const Editor& module_;
  const std::function<bool()>& is_cancelled_;
  FlowGraph graph_;
  Evaluator values_;
  KnownValues& known_;
  std::vector<std::optional<Value>> results_;
  std::vector<BlockState> states_;
  std::vector<bool> is_pointer_;  // This is indexed by type.
  std::size_t steps_ = 0;
};

// Returns 0 unless all of the value is known, and every language can spell it.
Id declare_constant(Editor& module, const KnownValues& known, Id type, Value value) {
  if (value == Value::Unknown) return 0;
  const Op kind = module.declaration(type).op;
  if (const std::optional<Word> bits = known.bits(value)) {
    if (kind == Op::OpTypeBool)
      return module.declare({*bits != 0 ? Op::OpConstantTrue : Op::OpConstantFalse, type});
    if (kind == Op::OpTypeFloat && !std::isfinite(std::bit_cast<float>(*bits))) return 0;
    return module.scalar_constant(type, *bits);
  }
  Instruction vector{Op::OpConstantComposite, type};
  for (Word i = 0; i < module.width_of(type); ++i) {
    const Id part =
        declare_constant(module, known, module.part_type(type, i), known.part(value, i));
    if (part == 0) return 0;
    vector.operands.push_back(id(part));
  }
  return module.declare(std::move(vector));
}

}  // namespace

void propagate_constants(Editor& module, const std::function<bool()>& is_cancelled) {
  Interpreter interpreter(module, is_cancelled);
  interpreter.run();

  std::vector<Id> constants(module.bound());
  for (Instruction& each : module.code) {
    for (Operand& operand : each.operands) {
      if (operand.is_id && constants[operand.value] != 0) operand.value = constants[operand.value];
    }
    constants[each.result] =
        declare_constant(module, interpreter.known(), each.type, interpreter.result(each.result));
    const Instruction* condition = each.op == Op::OpSelect ? module.global(each[0]) : nullptr;
    if (condition != nullptr &&
        (condition->op == Op::OpConstantTrue || condition->op == Op::OpConstantFalse)) {
      each.operands = {each.operands[condition->op == Op::OpConstantTrue ? 1 : 2]};
      each.op = Op::OpCopyObject;
    }
  }
}

}  // namespace halation::spirv
