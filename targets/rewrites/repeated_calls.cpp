#include <algorithm>

#include "spirv/complexity.hpp"
#include "targets/rewrites/constructs.hpp"
#include "targets/rewrites/rewrites.hpp"

namespace halation::targets::rewrites {
namespace {

using namespace spirv;

// A shorter run saves too little to pay for its loop.
constexpr std::size_t kShortestRun = 3;
// A loop keeps a compiler from folding the calls' constants, so only the worst cases get one.
constexpr std::size_t kFewestCallers = 16;
constexpr std::size_t kCostlyInstructions = 2000;

bool samples_or_derives(Op op) {
  return (op >= Op::OpImageSampleImplicitLod && op <= Op::OpImageQuerySamples) ||
         (op >= Op::OpDPdx && op <= Op::OpFwidthCoarse);
}

// Holds for each id the last instruction that needs it, if it is a value or a call's temporary.
// Other ids have 0.
std::vector<std::size_t> find_last_uses(const Editor& module) {
  const std::vector<Instruction>& code = module.code;
  std::vector<std::vector<std::size_t>> uses(module.bound());
  for (std::size_t i = 0; i < code.size(); ++i) {
    for (const Operand& operand : code[i].operands) {
      if (operand.is_id) uses[operand.value].push_back(i);
    }
  }
  std::vector<std::size_t> last(module.bound());
  for (std::size_t i = 0; i < code.size(); ++i) {
    const Op op = code[i].op;
    const std::vector<std::size_t>& users = uses[code[i].result];
    if (op == Op::OpVariable) {
      // glslang stores each argument in a variable, passes that, and may then read it back.
      if (users.size() >= 2 && users.size() <= 3 && code[users[0]].op == Op::OpStore &&
          code[users[1]].op == Op::OpFunctionCall)
        last[code[i].result] = users.back();
    } else if (code[i].type != 0 && op != Op::OpFunction && op != Op::OpFunctionParameter) {
      last[code[i].result] = users.empty() ? i : users.front() < i ? code.size() : users.back();
    }
  }
  return last;
}

// A stretch of code whose values and temporaries nothing else uses.
struct Statement {
  std::size_t start = 0;
  std::size_t end = 0;
  // Statements have the same shape if they differ only in the constants that they store. It is
  // empty for one that cannot be a loop's body, or that calls no costly function.
  std::vector<Word> shape{};
};

bool stores_constant(const Editor& module, const Instruction& instruction) {
  const Instruction* value =
      instruction.op == Op::OpStore ? module.global(instruction[1]) : nullptr;
  if (value == nullptr || (value->op != Op::OpConstant && value->op != Op::OpConstantComposite))
    return false;
  const Op type = module.declaration(value->type).op;
  return !module.is_boolean(value->type) &&
         (type == Op::OpTypeFloat || type == Op::OpTypeInt || type == Op::OpTypeVector);
}

// Returns the functions whose copies would make much code. Those that read textures are left out,
// since a GPU overlaps the reads of unrolled code.
std::set<Id> costly_functions(const Editor& module) {
  std::map<Id, std::size_t> callers;
  for (const Instruction& each : module.code) {
    if (each.op == Op::OpFunctionCall) ++callers[each[0]];
  }
  std::erase_if(callers, [](const auto& entry) { return entry.second < kFewestCallers; });
  if (callers.empty()) return {};
  const std::set<Id> sampling = functions_running(module, samples_or_derives);
  std::set<Id> costly;
  for (const auto& [function, size] : inlined_sizes(module)) {
    if (callers[function] * size >= kCostlyInstructions && !sampling.contains(function))
      costly.insert(function);
  }
  return costly;
}

class StatementReader {
 public:
  StatementReader(const Editor& module, const std::set<Id>& costly)
      : module_(module),
        last_uses_(find_last_uses(module)),
        types_(module.result_types()),
        costly_(costly) {}

  Statement at(std::size_t start) const {
    Statement statement{start, start + 1};
    for (std::size_t i = start; i < statement.end; ++i) {
      const Instruction& each = module_.code[i];
      // A temporary's life begins at its store, and not at its declaration.
      const Id defined = each.op == Op::OpStore      ? each[0]
                         : each.op == Op::OpVariable ? 0
                                                     : each.result;
      statement.end =
          std::min(std::max(statement.end, last_uses_[defined] + 1), module_.code.size());
    }
    statement.shape = shape_of(std::span(module_.code).subspan(start, statement.end - start));
    return statement;
  }

 private:
  std::vector<Word> shape_of(std::span<const Instruction> code) const {
    std::vector<Word> shape;
    std::map<Id, Word> locals;
    bool has_call = false;
    for (const Instruction& each : code) {
      const bool is_call = each.op == Op::OpFunctionCall;
      if ((each.type == 0 && each.op != Op::OpStore) || each.op == Op::OpPhi ||
          samples_or_derives(each.op) || (is_call && !costly_.contains(each[0])))
        return {};
      has_call |= is_call;
      const bool is_precise =
          module_.decoration(each.result, static_cast<Decoration>(spv::Decoration::NoContraction))
              .has_value();
      shape.insert(shape.end(),
                   {word(each.op), each.type, word(each.operands.size()), word(is_precise)});
      for (std::size_t i = 0; i < each.operands.size(); ++i) {
        const auto [value, is_id] = each.operands[i];
        if (i == 1 && stores_constant(module_, each)) {
          shape.insert(shape.end(), {0, 0, types_[value]});
        } else if (is_id && last_uses_[value] != 0) {
          shape.insert(shape.end(),
                       {1, locals.try_emplace(value, locals.size()).first->second, types_[value]});
        } else {
          shape.insert(shape.end(), {2, value});
        }
      }
      if (each.result != 0) locals.try_emplace(each.result, locals.size());
    }
    return has_call ? shape : std::vector<Word>{};
  }

  const Editor& module_;
  std::vector<std::size_t> last_uses_;
  std::vector<Id> types_;
  const std::set<Id>& costly_;
};

// Statements of one shape that follow each other.
struct Run {
  std::size_t start;
  std::size_t length;  // This is the number of instructions in one statement.
  std::size_t count;
};

std::vector<Run> find_runs(const Editor& module) {
  const std::set<Id> costly = costly_functions(module);
  if (costly.empty()) return {};
  const StatementReader reader(module, costly);
  std::vector<Run> runs;
  std::size_t runs_before_block = 0;
  Statement earlier;
  while (earlier.end < module.code.size()) {
    Statement next = reader.at(earlier.end);
    // A loop's header must stay one block.
    for (std::size_t i = next.start; i < next.end; ++i) {
      if (module.code[i].op == Op::OpLabel) runs_before_block = runs.size();
      if (module.code[i].op == Op::OpLoopMerge) runs.resize(runs_before_block);
    }
    if (next.shape == earlier.shape && !next.shape.empty()) {
      ++runs.back().count;
    } else if (!next.shape.empty()) {
      runs.push_back({next.start, next.end - next.start, 1});
    }
    earlier = std::move(next);
  }
  std::erase_if(runs, [](const Run& run) { return run.count < kShortestRun; });
  return runs;
}

// Emits a run's first statement, with a look-up in place of each constant that varies.
void emit_body(Builder& builder, std::span<const Instruction> code, const Run& run,
               Operand counter) {
  Editor& module = builder.module;
  for (std::size_t i = 0; i < run.length; ++i) {
    Instruction each = code[run.start + i];
    std::vector<Operand> values;
    for (std::size_t turn = 0; turn < run.count && stores_constant(module, each); ++turn)
      values.push_back(code[run.start + turn * run.length + i].operands[1]);
    if (std::ranges::adjacent_find(values, std::not_equal_to{}) != values.end()) {
      const Id type = module.declaration(each[1]).type;
      const Id array =
          module.declare({Op::OpTypeArray,
                          0,
                          0,
                          {id(type), id(module.int_constant(static_cast<int>(run.count)))}});
      const Operand table = builder.local_variable(array);
      builder.variables.back().operands.push_back(
          id(module.declare({Op::OpConstantComposite, array, 0, values})));
      const Operand turn = builder.emit(Op::OpLoad, module.int_type(), {counter});
      each.operands[1] = builder.emit(
          Op::OpLoad, type,
          {builder.emit(Op::OpAccessChain, module.pointer_type(StorageClass::Function, type),
                        {table, turn})});
    }
    builder.code.push_back(std::move(each));
  }
}

// Returns the label of the block that follows the loop.
Id emit_loop(Builder& builder, std::span<const Instruction> code, const Run& run) {
  Editor& module = builder.module;
  const Id integer = module.int_type();
  const Id header = module.new_id();
  const Id test = module.new_id();
  const Id body = module.new_id();
  const Id step = module.new_id();
  const Id merge = module.new_id();
  const auto branch = [&](Id to, Id next_block) {
    builder.code.insert(builder.code.end(),
                        {{Op::OpBranch, 0, 0, {id(to)}}, {Op::OpLabel, 0, next_block}});
  };
  const Operand counter = builder.local_variable(integer);
  const auto with_counter = [&](Op op, Id type, std::size_t number) {
    return builder.emit(op, type,
                        {builder.emit(Op::OpLoad, integer, {counter}),
                         id(module.int_constant(static_cast<int>(number)))});
  };
  builder.store(counter, id(module.int_constant(0)));
  branch(header, header);
  builder.code.push_back(
      {Op::OpLoopMerge, 0, 0, {id(merge), id(step), literal(spv::LoopControlMask::DontUnroll)}});
  branch(test, test);
  const Operand goes_on = with_counter(Op::OpSLessThan, module.bool_type(), run.count);
  builder.code.insert(
      builder.code.end(),
      {{Op::OpBranchConditional, 0, 0, {goes_on, id(body), id(merge)}}, {Op::OpLabel, 0, body}});
  emit_body(builder, code, run, counter);
  branch(step, step);
  builder.store(counter, with_counter(Op::OpIAdd, integer, 1));
  branch(header, merge);
  return merge;
}

}  // namespace

void roll_repeated_calls(Editor& module) {
  const std::vector<Run> runs = find_runs(module);
  if (runs.empty()) return;
  const std::vector<Instruction> code = module.code;
  std::map<Id, Id> last_parts;  // A block that was split now ends under another label.
  auto run = runs.begin();
  std::size_t index = 0;
  Id block = 0;
  rewrite(module, [&](Instruction& each, Builder& builder) {
    const std::size_t here = index++;
    if (each.op == Op::OpLabel) block = each.result;
    if (run == runs.end() || here < run->start) return;
    if (here == run->start) last_parts[block] = emit_loop(builder, code, *run);
    each = {};
    if (index == run->start + run->length * run->count) ++run;
  });
  std::erase_if(module.code, [](const Instruction& each) { return each.op == Op::OpNop; });
  for (Instruction& phi : module.code) {
    for (std::size_t i = 1; phi.op == Op::OpPhi && i < phi.operands.size(); i += 2) {
      if (last_parts.contains(phi[i])) phi.operands[i] = id(last_parts[phi[i]]);
    }
  }
}

}  // namespace halation::targets::rewrites
