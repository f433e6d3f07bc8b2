#include "spirv/zero_variables.hpp"

#include <algorithm>

#include "spirv/builder.hpp"
#include "spirv/flow_graph.hpp"

namespace halation::spirv {
namespace {

// An instruction has at most 65,535 words.
constexpr Word kMostParts = 65532;

// A set of the small numbers that are given to one function's variables.
class VariableSet {
 public:
  void add(std::size_t number) {
    words_.resize(std::max(words_.size(), number / kBits + 1));
    words_[number / kBits] |= bit(number);
  }
  bool contains(std::size_t number) const {
    return number / kBits < words_.size() && (words_[number / kBits] & bit(number)) != 0;
  }
  void intersect(const VariableSet& other) {
    words_.resize(std::min(words_.size(), other.words_.size()));
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
  }

 private:
  static constexpr std::size_t kBits = 64;
  static std::uint64_t bit(std::size_t number) { return std::uint64_t{1} << number % kBits; }

  std::vector<std::uint64_t> words_;
};

// Finds the variables that are used where some path has not yet stored the whole variable.
class UnsetFinder {
 public:
  explicit UnsetFinder(const Editor& module)
      : module_(module), graph_(module), numbers_(module.bound(), kNowhere) {
    for (const auto& [result, global] : module.globals()) {
      if (global.op != Op::OpVariable || global.operands.size() > 1) continue;
      const bool is_output = global[0] == word(StorageClass::Output) &&
                             module.decoration(result, Decoration::Location);
      if (is_output) outputs_.push_back(result);
      if (is_output || global[0] == word(StorageClass::Private)) numbers_[result] = global_count_++;
    }
  }

  std::set<Id> run() {
    for (Index block = 0; block < graph_.blocks.size(); ++block) visit(block);
    for (const Id global : needed_by_callees_) {
      if (set_at_calls_ && !set_at_calls_->contains(numbers_[global])) unset_.insert(global);
    }
    // An output that no code mentions is left to the linker.
    for (const Id output : outputs_) {
      const bool is_mentioned = stored_globals_.contains(output);
      if (is_mentioned && set_at_end_ && !set_at_end_->contains(numbers_[output]))
        unset_.insert(output);
    }
    return std::move(unset_);
  }

 private:
  static void intersect_into(std::optional<VariableSet>& so_far, const VariableSet& set) {
    if (so_far) return so_far->intersect(set);
    so_far = set;
  }

  // A loop only adds to the set, so its back edge changes nothing and one pass is enough.
  void visit(Index index) {
    const Block& block = graph_.blocks[index];
    if (std::exchange(function_, block.function) != block.function) {
      count_ = global_count_;
      arriving_[index].emplace();
    }
    auto arrived = arriving_.extract(index);
    if (arrived.empty()) return;
    VariableSet& set = *arrived.mapped();
    for (Index at = block.label; at <= block.terminator; ++at) execute(module_.code[at], set);
    for_each_successor(module_.code[block.terminator], [&](Id label) {
      if (graph_.block_of(label) > index) intersect_into(arriving_[graph_.block_of(label)], set);
    });
  }

  void execute(const Instruction& instruction, VariableSet& set) {
    const bool is_in_main = function_ == main_;
    if (instruction.op == Op::OpVariable && instruction.operands.size() == 1)
      numbers_[instruction.result] = count_++;
    if (instruction.op == Op::OpFunctionCall && is_in_main) intersect_into(set_at_calls_, set);
    if (instruction.op == Op::OpReturn && is_in_main) intersect_into(set_at_end_, set);
    if (instruction.op == Op::OpStore && numbers_[instruction[0]] != kNowhere) {
      set.add(numbers_[instruction[0]]);
      if (numbers_[instruction[0]] < global_count_) stored_globals_.insert(instruction[0]);
    }
    for (const auto [value, is_id] : instruction.operands) {
      if (!is_id || numbers_[value] == kNowhere || set.contains(numbers_[value])) continue;
      (numbers_[value] < global_count_ && !is_in_main ? needed_by_callees_ : unset_).insert(value);
    }
  }

  const Editor& module_;
  const Id main_ = module_.main_function();
  FlowGraph graph_;
  std::vector<Index> numbers_;  // This is indexed by id. The globals have the first numbers.
  Index global_count_ = 0;
  Index count_ = 0;
  Id function_ = 0;
  std::vector<Id> outputs_;
  std::map<Index, std::optional<VariableSet>> arriving_;
  std::optional<VariableSet> set_at_calls_;
  std::optional<VariableSet> set_at_end_;
  std::set<Id> stored_globals_;
  std::set<Id> needed_by_callees_;
  std::set<Id> unset_;
};

// The targets' rewrites know the constants that glslang makes, and OpConstantNull is not one.
Id zero_of(Editor& module, Id type) {
  const Instruction declared = module.declaration(type);
  Word count = 0;
  switch (declared.op) {
    case Op::OpTypeBool: return module.declare({Op::OpConstantFalse, type});
    case Op::OpTypeInt:
    case Op::OpTypeFloat:
      return module.declare(
          {Op::OpConstant, type, 0, std::vector((declared[0] + 31) / 32, literal(0))});
    case Op::OpTypeVector:
    case Op::OpTypeMatrix: count = declared[1]; break;
    case Op::OpTypeArray: count = module.constant_value(declared[1]).value_or(0); break;
    case Op::OpTypeStruct: count = static_cast<Word>(declared.operands.size()); break;
    default: break;
  }
  if (count == 0 || count > kMostParts) return module.null_constant(type);
  Instruction zero{Op::OpConstantComposite, type};
  for (Word i = 0; i < count; ++i) {
    const bool is_as_before = i > 0 && declared.op != Op::OpTypeStruct;
    zero.operands.push_back(is_as_before ? zero.operands[0]
                                         : id(zero_of(module, module.part_type(type, i))));
  }
  return module.declare(std::move(zero));
}

}  // namespace

void zero_unset_variables(Editor& module) {
  // glslang returns an OpUndef at the end of a function that lacks a `return` there.
  for (Instruction& each : module.code) {
    if (each.op == Op::OpUndef)
      each = {Op::OpCopyObject, each.type, each.result, {id(zero_of(module, each.type))}};
  }
  const std::set<Id> unset = UnsetFinder(module).run();
  if (unset.empty()) return;
  const Id main = module.main_function();
  std::vector<Instruction> waiting;
  rewrite(module, [&](const Instruction& each, Builder& builder) {
    if (each.op == Op::OpFunction && each.result == main) {
      for (const Id variable : unset) {
        if (const Instruction* global = module.global(variable)) waiting.push_back(*global);
      }
    }
    if (each.op == Op::OpVariable && unset.contains(each.result)) waiting.push_back(each);
    if (each.op == Op::OpFunction || each.op == Op::OpLabel || each.op == Op::OpVariable) return;
    for (const Instruction& variable : std::exchange(waiting, {}))
      builder.store(id(variable.result), id(zero_of(module, module.pointee(variable.type))));
  });
}

}  // namespace halation::spirv
