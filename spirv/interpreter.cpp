#include "spirv/interpreter.hpp"

#include <queue>

#include "spirv/evaluator.hpp"
#include "spirv/flow_graph.hpp"
#include "spirv/indices.hpp"

namespace halation::spirv {
namespace {

// Nested calls and loops can take exponential time. After this much work for each instruction of
// the module, the run forgets its variables at each block, and follows each function only once
// more.
constexpr std::size_t kWorkPerInstruction = 800;

// The variables are the leaves of one value, a tree with this many branches at each level. A copy
// of all of them therefore costs nothing, and two copies meet in the time that their differences
// take.
constexpr Word kBranching = 8;

// This holds for an image's size, its reciprocal, and a pixel's position.
Estimate size_estimate(Word symbol) { return {.low = 0x1p-15F, .high = 0x1p15F, .symbol = symbol}; }

std::vector<Word> spell_type(const Editor& module, Id type) {
  const Instruction& declared = module.declaration(type);
  std::vector<Word> words{word(declared.op)};
  for (const auto [value, is_id] : declared.operands) {
    const std::vector<Word> part = is_id ? spell_type(module, value) : std::vector{value};
    words.insert(words.end(), part.begin(), part.end());
  }
  return words;
}

class Interpreter {
 public:
  Interpreter(const Editor& module, const KnownUniforms& uniforms, KnownValues& known,
              const std::function<bool()>& is_cancelled)
      : module_(module),
        uniforms_(uniforms),
        is_cancelled_(is_cancelled),
        graph_(module),
        values_(module, known),
        known_(known),
        budget_(known.work() + kWorkPerInstruction * module.code.size()),
        states_(graph_.blocks.size()),
        is_pointer_(module.bound()),
        indexed_lengths_(indexed_lengths(module)) {
    found_.results.resize(module.bound());
    found_.may_fold.resize(module.bound());
  }

  Findings run(const Varyings* inputs) {
    place_variables();
    Value memory = Value::Unknown;
    for (const Instruction* input : variables_of(StorageClass::Input))
      memory = known_.insert(memory, values_[input->result], input_value(*input, inputs));
    call(module_.main_function(), memory, false);
    for (const Instruction* output : variables_of(StorageClass::Output)) {
      if (const std::optional<Word> location = location_of(*output)) {
        found_.outputs[*location] = {known_.extract(memory, values_[output->result]),
                                     spell_type(module_, module_.pointee(output->type))};
      }
    }
    found_.is_hazard = std::move(values_.is_hazard);
    return std::move(found_);
  }

 private:
  struct BlockState {
    std::optional<Value> arriving;  // This is the memory of the branches that wait to enter.
    Value entered = Value::Unknown;
    bool ends_run_time_choice = false;   // The branches that join here depend on run-time values.
    bool has_repeated = false;           // The loop that starts here is past its first round.
    bool has_run_with_unknowns = false;  // The function that starts here has run on no knowledge.
  };
  struct Frame {
    std::priority_queue<Index, std::vector<Index>, std::greater<>> waiting;
    std::optional<Value> returned_memory;
    std::optional<Value> returned_value;
    bool may_be_loop_test = false;  // The function returns a bool, and a loop has called it.
  };

  bool is_over_budget() const { return steps_ + known_.work() > budget_ || is_cancelled_(); }

  void forget(Value& memory) {
    memory = Value::Unknown;
    has_forgotten_ = true;
  }

  void meet_into(std::optional<Value>& so_far, Value value,
                 decltype(either)& combine = either_at_run_time) {
    so_far = so_far ? known_.meet(*so_far, value, combine) : value;
  }

  std::vector<const Instruction*> variables_of(auto... storage_classes) const {
    std::vector<const Instruction*> variables;
    for (const auto& [result, global] : module_.globals()) {
      if (global.op == Op::OpVariable && ((global[0] == word(storage_classes)) || ...))
        variables.push_back(&global);
    }
    return variables;
  }

  std::optional<Word> location_of(const Instruction& variable) const {
    if (module_.decoration(variable.result, Decoration::Component)) return std::nullopt;
    return module_.decoration(variable.result, Decoration::Location);
  }

  // Drivers fold a constant varying into the next stage, so its hazards must be found there too.
  Value input_value(const Instruction& input, const Varyings* inputs) {
    const Id type = module_.pointee(input.type);
    if (module_.decoration(input.result, Decoration::BuiltIn) == word(spv::BuiltIn::FragCoord))
      return values_.varying(type, size_estimate(input.result));
    const std::optional<Word> location = location_of(input);
    if (!location) return Value::Unknown;
    // The quad's Position and TexCoord both run from 0 to 1.
    if (inputs == nullptr)
      return values_.varying(type, {.low = 0, .high = 1, .symbol = input.result});
    const auto found = inputs->find(*location);
    const bool is_matched =
        found != inputs->end() && found->second.type == spell_type(module_, type);
    return is_matched ? found->second.value : Value::Unknown;
  }

  // A pointer's value is its path into the memory. An unknown pointer may point anywhere.
  void place_variables() {
    for (const auto& [result, global] : module_.globals())
      is_pointer_[result] = global.op == Op::OpTypePointer;
    std::vector<const Instruction*> variables =
        variables_of(StorageClass::Input, StorageClass::Private, StorageClass::Output);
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
  std::optional<Value> call(Id function, Value& memory, bool may_be_loop_test) {
    Frame frame;
    frame.may_be_loop_test = may_be_loop_test;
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

  std::optional<Value> follow(const Instruction& instruction, Value& memory, bool is_in_loop) {
    const Index entry = graph_.block_of(instruction[0]);
    const bool knows_nothing = is_over_budget();
    if (knows_nothing) {
      forget(memory);
      if (std::exchange(states_.at(entry).has_run_with_unknowns, true)) return Value::Unknown;
    }
    const std::size_t first = graph_.blocks.at(entry).label - instruction.operands.size();
    for (std::size_t i = 1; i < instruction.operands.size(); ++i)
      define(module_.code.at(first + i), knows_nothing ? Value::Unknown : values_[instruction[i]]);
    return call(instruction[0], memory, is_in_loop && module_.is_boolean(instruction.type));
  }

  void define(const Instruction& instruction, Value value) {
    // What has been forgotten could be any constant to the driver.
    if (has_forgotten_ && value == Value::Unknown) {
      value = values_.varying(instruction.type, {.is_foldable = true});
      found_.may_fold[instruction.result] = true;
    }
    values_[instruction.result] = value;
    const Word width = values_.width_of(instruction.type);
    if (width != 0) meet_into(found_.results[instruction.result], value);
    if (width != 0 ? may_fold(value) : value != Value::Unknown)
      found_.may_fold[instruction.result] = true;
    // A constant index past the end would be clamped, which a GPU need not do.
    const Word length = indexed_lengths_[instruction.result];
    if (length != 0 && known_.bits(value) >= length) values_.is_hazard[instruction.result] = true;
  }

  bool may_fold(Value value) const {
    for (Word i = 0; i < known_.size(value); ++i) {
      if (may_fold(known_.part(value, i))) return true;
    }
    const Estimate estimate = known_.size(value) == 0 ? known_.estimate(value) : Estimate{};
    return estimate.is_foldable || estimate.is_identity;
  }

  bool has_enclosing_loop(Index block) const {
    while (block != kNowhere && !graph_.blocks[block].is_loop_header())
      block = graph_.blocks[block].enclosing;
    return block != kNowhere;
  }

  void check_loop_test(const Instruction& test) {
    if (may_be_miscounted(known_.estimate(values_[test[0]]), known_.estimate(values_[test[1]])))
      values_.is_hazard[test[0]] = values_.is_hazard[test[1]] = true;
  }

  void run_block(Index index, Frame& frame) {
    const Block& block = graph_.blocks[index];
    BlockState& state = states_[index];
    Value memory = std::exchange(state.arriving, {}).value_or(Value::Unknown);
    if (is_over_budget()) forget(memory);
    state.entered = memory;
    steps_ += block.terminator - block.label;
    const bool is_in_loop = frame.may_be_loop_test || has_enclosing_loop(index);
    for (Index at = block.label + 1; at < block.terminator; ++at) {
      const Instruction& each = module_.code[at];
      if (!execute(each, memory, is_in_loop)) return;
      if (is_float_comparison(each.op) && is_in_loop) check_loop_test(each);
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
      if (block.merge != 0 && !block.is_loop_header()) {
        states_[graph_.block_of(block.merge)].ends_run_time_choice =
            !known_.estimate(values_[terminator[0]]).is_foldable;
      }
      for_each_successor(terminator, go_to);
    }
  }

  void branch(Index from, Index to, Value memory, Frame& frame) {
    ++steps_;
    BlockState& state = states_.at(to);
    // A loop runs again until the memory at its start no longer changes. The first round stays
    // apart, or a sum of weights would seem to keep the zero that it starts with.
    const bool repeats = to <= from;
    if (std::exchange(state.has_repeated, repeats) && repeats)
      memory = known_.meet(state.entered, memory, widen);
    if (repeats && (memory == state.entered || state.entered == Value::Unknown)) return;
    auto& combine = state.ends_run_time_choice ? either_at_run_time : either;
    const Id predecessor = module_.code[graph_.blocks[from].label].result;
    for (Index at = graph_.blocks[to].label + 1; module_.code[at].op == Op::OpPhi; ++at) {
      const Instruction& phi = module_.code[at];
      for (std::size_t i = 0; i < phi.operands.size(); i += 2) {
        if (phi[i + 1] != predecessor) continue;
        const Value value = values_[phi[i]];
        Value& joined = values_[phi.result];
        joined = state.arriving ? known_.meet(joined, value, combine) : value;
      }
    }
    if (!state.arriving) frame.waiting.push(to);
    meet_into(state.arriving, memory, combine);
  }

  // Returns false if the run ends in the instruction.
  bool execute(const Instruction& instruction, Value& memory, bool is_in_loop) {
    const auto operand = [&](std::size_t i) { return values_[instruction[i]]; };
    switch (instruction.op) {
      case Op::OpPhi: define(instruction, values_[instruction.result]); break;
      case Op::OpVariable:
        memory = known_.insert(memory, values_[instruction.result], Value::Unknown);
        break;
      case Op::OpAccessChain:
      case Op::OpInBoundsAccessChain: define(instruction, pointer_to_part(instruction)); break;
      case Op::OpLoad: define(instruction, load(instruction, memory)); break;
      case Op::OpStore: memory = known_.insert(memory, operand(0), operand(1)); break;
      case Op::OpFunctionCall: {
        const std::optional<Value> returned = follow(instruction, memory, is_in_loop);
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

  Value load(const Instruction& instruction, Value memory) {
    if (const auto baked = uniforms_.baked.find(instruction.result); baked != uniforms_.baked.end())
      return values_.evaluate(baked->second);
    Estimate unknown{.symbol = instruction.result};
    if (uniforms_.sizes.contains(instruction.result)) unknown = size_estimate(instruction.result);
    const Value loaded = known_.extract(memory, values_[instruction[0]]);
    if (loaded != Value::Unknown || has_forgotten_) return loaded;
    return values_.varying(instruction.type, unknown);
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
  const KnownUniforms& uniforms_;
  const std::function<bool()>& is_cancelled_;
  FlowGraph graph_;
  Evaluator values_;
  KnownValues& known_;
  std::size_t budget_;
  Findings found_;
  std::vector<BlockState> states_;
  std::vector<bool> is_pointer_;  // This is indexed by type.
  std::vector<Word> indexed_lengths_;
  std::size_t steps_ = 0;
  bool has_forgotten_ = false;
};

}  // namespace

Findings interpret(const Editor& module, const KnownUniforms& uniforms, const Varyings* inputs,
                   KnownValues& known, const std::function<bool()>& is_cancelled) {
  return Interpreter(module, uniforms, known, is_cancelled).run(inputs);
}

}  // namespace halation::spirv
